"use client";

import type { ReactNode } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import { FactsFields } from "@/components/directory/facts-fields";
import { useDraft } from "@/components/drafts/use-draft";
import { Callout } from "@/components/ui/callout";
import { ChoiceField } from "@/components/ui/choice-field";
import { FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { TextField } from "@/components/ui/text-field";
import type { DirectoryFacts } from "@/lib/identity/principal";
import { KINDS, type Kind } from "./kinds";
import { LIMITED_TO, LimitFields } from "./limit-fields";
import { useNewKeys } from "./new-keys";

const DAY_MS = 86_400_000;
const EXPIRY = {
  7: "In 7 days",
  30: "In 30 days",
  90: "In 90 days",
  365: "In a year",
  never: "Never",
};

interface Holder {
  userId: string;
  tenantId: string;
  agent: string;
  facts: DirectoryFacts;
}

interface CreateKeyDialogProps {
  onClose: () => void;
  /** Leaves no choice of kind. */
  only?: Kind;
}

const NOBODY: Holder = { userId: "", tenantId: "", agent: "", facts: {} };
const NO_LIMITS: { sources?: string[]; tenants?: string[] } = {};

export function CreateKeyDialog({ onClose, only }: CreateKeyDialogProps): ReactNode {
  const blank = {
    name: "",
    kind: only ?? "service",
    days: "never",
    holder: NOBODY,
    limits: NO_LIMITS,
  };
  const form = useDraft(`new ${only ?? "any"} key`, blank);
  const { name, kind, days, holder, limits = NO_LIMITS } = form.draft;
  const limit = kind === "personal" ? undefined : LIMITED_TO[kind];
  const { show } = useNewKeys();
  const create = useApiMutation("POST /api/v1/keys", {
    onSuccess(created) {
      show(created);
      form.discard();
      onClose();
    },
  });

  function submit(): void {
    const { userId, tenantId, agent, facts } = holder;
    const principal = { userId, tenantId, ...facts };
    const expiresAt =
      days === "never" ? undefined : new Date(Date.now() + Number(days) * DAY_MS).toISOString();
    const personal = kind === "personal" && { principal, agent: agent || undefined };
    create.mutate({
      body: { kind, name, expiresAt, ...personal, ...(limit && { [limit]: limits[limit] }) },
    });
  }

  return (
    <FormDialog
      title={only ? `Create a ${only} key` : "Create a key"}
      description={only && KINDS[only].can}
      submitLabel="Create key"
      mutation={create}
      draft={form}
      notice={
        create.error?.code === "service_unavailable" && (
          <Callout tone="warn">If Keys lists a key that you were never shown, revoke it.</Callout>
        )
      }
      onSubmit={submit}
      onClose={onClose}
    >
      <TextField
        label="Name"
        placeholder="e.g. support-app"
        value={name}
        onChange={(name) => form.update({ name })}
      />
      {!only && (
        <ChoiceField
          label="Kind"
          hint={KINDS[kind].can}
          value={kind}
          choices={Object.fromEntries(Object.entries(KINDS).map(([id, { label }]) => [id, label]))}
          onChange={(kind) => form.update({ kind })}
        />
      )}
      {kind === "personal" && (
        <HolderFields holder={holder} onChange={(holder) => form.update({ holder })} />
      )}
      {limit && (
        <LimitFields
          of={limit}
          value={limits[limit]}
          onChange={(names) => form.update({ limits: { ...limits, [limit]: names } })}
        />
      )}
      <ChoiceField
        label="Expires"
        value={days}
        choices={EXPIRY}
        onChange={(days) => form.update({ days })}
      />
    </FormDialog>
  );
}

function HolderFields(props: { holder: Holder; onChange: (holder: Holder) => void }): ReactNode {
  const { holder, onChange } = props;
  const agents = useApiQuery("GET /api/v1/agents", {}).data?.items ?? [];
  return (
    <>
      <div className="grid grid-cols-2 gap-4">
        <TextField
          label="Tenant"
          value={holder.tenantId}
          onChange={(tenantId) => onChange({ ...holder, tenantId })}
        />
        <TextField
          label="User"
          value={holder.userId}
          onChange={(userId) => onChange({ ...holder, userId })}
        />
      </div>
      <ChoiceField
        label="Agent"
        value={holder.agent}
        choices={{
          "": "None: every eligible tool is discoverable",
          ...Object.fromEntries(agents.map(({ name }) => [name, name])),
        }}
        onChange={(agent) => onChange({ ...holder, agent })}
      />
      <Disclosure summary="Roles, scopes and plan">
        <p className="text-muted text-xs">What is not set here comes from the directory.</p>
        <FactsFields facts={holder.facts} onChange={(facts) => onChange({ ...holder, facts })} />
      </Disclosure>
    </>
  );
}
