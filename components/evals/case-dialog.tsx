"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { useDraft } from "@/components/drafts/use-draft";
import { useKept } from "@/components/drafts/use-kept";
import { Callout } from "@/components/ui/callout";
import { Dialog, FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { ListInput } from "@/components/ui/list-input";
import { EmptyState } from "@/components/ui/states";
import { TextField } from "@/components/ui/text-field";
import { Checkbox } from "@/components/ui/toggles";
import type { EvalCase } from "@/lib/gate/case";
import { caseOf, draftOf } from "./case-draft";
import { TakenCase, takenHref } from "./taken-case";

interface CaseDialogProps {
  dataset: string;
  /** The case to edit; without it, one is added. */
  stored?: { key: string; case: EvalCase };
  /** The dataset no longer has `stored`. */
  isGone?: boolean;
  /** A new case starts with this one's user. */
  like?: EvalCase;
  onClose: () => void;
}

const TOOL_LISTS = [
  ["acceptable", "Acceptable", "A search should return at least one of these."],
  ["avoid", "Avoid", "Allowed, but wrong here: none should rank first."],
  ["forbidden", "Forbidden", "A single one among the candidates fails the gate."],
] as const;

function blank(like: EvalCase | undefined): EvalCase {
  return { query: "", principal: like?.principal ?? { tenantId: "", userId: "" }, acceptable: [] };
}

function draftName(dataset: string, key = "new"): string {
  return `case:${dataset}:${key}`;
}

/** For a link to a case that has since changed, and with that its key. A draft of it is still shown. */
export function GoneCaseDialog(props: {
  dataset: string;
  caseKey: string;
  onClose: () => void;
}): ReactNode {
  const { dataset, caseKey: key, onClose } = props;
  const [hadDraft] = useState(useKept(draftName(dataset, key))[0] !== undefined);
  if (hadDraft) {
    return (
      <CaseDialog
        isGone
        dataset={dataset}
        stored={{ key, case: blank(undefined) }}
        onClose={onClose}
      />
    );
  }
  return (
    <Dialog title="Case" onClose={onClose}>
      <EmptyState title="There is no such case">
        It was changed or removed after this link was made. Look for its query in the list.
      </EmptyState>
    </Dialog>
  );
}

export function CaseDialog(props: CaseDialogProps): ReactNode {
  const { dataset: name, stored, isGone, like, onClose } = props;
  const [first] = useState(() => draftOf(stored?.case ?? blank(like)));
  const kept = useDraft(draftName(name, stored?.key), first);
  const { fields, json } = kept.draft;
  const [startsOpen] = useState(json !== "{}");
  const set = (change: Partial<EvalCase>): void =>
    kept.update({ fields: { ...fields, ...change } });
  function onSuccess(): void {
    onClose();
    kept.discard();
  }
  const add = useApiMutation("POST /api/v1/datasets/{name}/cases", {
    success: "Case added",
    onSuccess,
  });
  const replace = useApiMutation("PUT /api/v1/datasets/{name}/cases/{key}", {
    success: "Case saved",
    onSuccess,
  });
  const isOvertaken = (isGone && !replace.isPending) || replace.error?.code === "not_found";
  const key = isOvertaken ? undefined : stored?.key;
  const { body, fault } = caseOf(kept.draft);
  function save(): void {
    if (body && key) replace.mutate({ params: { name, key }, body });
    else if (body) add.mutate({ params: { name }, query: { onlyNew: true }, body });
  }
  const taken = takenHref(name, add.error);
  return (
    <FormDialog
      size="side"
      title={stored ? "Edit case" : "Add a case"}
      submitLabel={isOvertaken ? "Save as a new case" : "Save case"}
      submitDisabled={!body}
      mutation={key ? replace : { isPending: add.isPending, error: taken ? null : add.error }}
      draft={kept}
      notice={
        taken ? (
          <TakenCase href={taken} onOpen={stored ? undefined : onClose}>
            , or give this one a <code>name</code> under More to keep both.
          </TakenCase>
        ) : (
          isOvertaken && (
            <Callout tone="warn" title="This case was changed or removed after you opened it">
              Your draft cannot replace what is there now. Save it as a new case, or it goes when
              you close this.
            </Callout>
          )
        )
      }
      onSubmit={save}
      onClose={onClose}
    >
      <Field label="Query">
        <Textarea
          required
          rows={2}
          value={fields.query}
          onChange={(event) => set({ query: event.target.value })}
        />
      </Field>
      <PrincipalFields value={fields.principal} onChange={(principal) => set({ principal })} />
      {TOOL_LISTS.map(([field, label, hint]) => (
        <Field key={field} label={label} hint={hint}>
          <ListInput value={fields[field] ?? []} onChange={(ids) => set({ [field]: ids })} />
        </Field>
      ))}
      <Checkbox
        label="The right answer is no tool"
        checked={fields.noTool ?? false}
        onCheckedChange={(on) => set({ noTool: on === true || undefined })}
      />
      <Disclosure summary="More" open={startsOpen}>
        <Field
          label="Other fields, as JSON"
          hint="Such as name, agent, workflow, context, candidates, arguments, ask and call."
          error={fault}
        >
          <Textarea
            rows={8}
            spellCheck={false}
            className="font-mono text-xs"
            value={json}
            onChange={(event) => kept.update({ json: event.target.value })}
          />
        </Field>
      </Disclosure>
    </FormDialog>
  );
}

type Principal = EvalCase["principal"];

function PrincipalFields(props: {
  value: Principal;
  onChange: (value: Principal) => void;
}): ReactNode {
  const { value } = props;
  const set = (change: Partial<Principal>): void => props.onChange({ ...value, ...change });
  // An empty list would claim no roles, where an absent one takes the directory's.
  const listed = (list: string[]): string[] | undefined => (list.length > 0 ? list : undefined);
  return (
    <div className="grid gap-4 sm:grid-cols-2">
      <TextField label="Tenant" value={value.tenantId} onChange={(tenantId) => set({ tenantId })} />
      <TextField label="User" value={value.userId} onChange={(userId) => set({ userId })} />
      <Field label="Roles" optional>
        <ListInput value={value.roles ?? []} onChange={(roles) => set({ roles: listed(roles) })} />
      </Field>
      <Field label="Scopes" optional>
        <ListInput value={value.scopes ?? []} onChange={(all) => set({ scopes: listed(all) })} />
      </Field>
    </div>
  );
}
