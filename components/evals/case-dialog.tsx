"use client";

import { type ReactNode, useState } from "react";
import { useApiMutation } from "@/components/api/hooks";
import { FormDialog } from "@/components/ui/dialog";
import { Disclosure } from "@/components/ui/disclosure";
import { Field } from "@/components/ui/field";
import { Textarea } from "@/components/ui/input";
import { ListInput } from "@/components/ui/list-input";
import { TextField } from "@/components/ui/text-field";
import { Checkbox } from "@/components/ui/toggles";
import { parseJson, stringifyJson } from "@/lib/client/json";
import type { EvalCase } from "@/lib/gate/case";

interface CaseDialogProps {
  dataset: string;
  /** The case to edit; without it, one is added. */
  stored?: { key: string; case: EvalCase };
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

/** Splits a case into the fields that have a control, and the rest as JSON. */
function draftOf(one: EvalCase): { fields: EvalCase; json: string } {
  const { query, principal, acceptable, avoid, forbidden, noTool, ...rest } = one;
  const { tenantId, userId, roles, scopes, ...facts } = principal;
  const others = { ...(Object.keys(facts).length > 0 && { principal: facts }), ...rest };
  const shown = { tenantId, userId, roles, scopes };
  return {
    fields: { query, principal: shown, acceptable, avoid, forbidden, noTool },
    json: stringifyJson(others, 2),
  };
}

function caseOf(fields: EvalCase, json: string): EvalCase | undefined {
  try {
    const others = parseJson(json.trim() || "{}") as Partial<EvalCase>;
    return { ...others, ...fields, principal: { ...others.principal, ...fields.principal } };
  } catch {
    return undefined;
  }
}

export function CaseDialog({ dataset: name, stored, like, onClose }: CaseDialogProps): ReactNode {
  const [first] = useState(() => draftOf(stored?.case ?? blank(like)));
  const [fields, setFields] = useState(first.fields);
  const [json, setJson] = useState(first.json);
  const set = (change: Partial<EvalCase>): void => setFields({ ...fields, ...change });
  const options = { success: "Case saved", onSuccess: onClose };
  const add = useApiMutation("POST /api/v1/datasets/{name}/cases", options);
  const replace = useApiMutation("PUT /api/v1/datasets/{name}/cases/{key}", options);
  const body = caseOf(fields, json);
  function save(): void {
    if (body && stored) replace.mutate({ params: { name, key: stored.key }, body });
    else if (body) add.mutate({ params: { name }, body });
  }
  return (
    <FormDialog
      size="side"
      title={stored ? "Edit case" : "Add a case"}
      submitLabel="Save case"
      submitDisabled={!body}
      mutation={stored ? replace : add}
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
      <Disclosure summary="More" open={first.json !== "{}"}>
        <Field
          label="Other fields, as JSON"
          hint="Such as name, agent, workflow, context, candidates, arguments, ask and call."
          error={!body && "This is not a JSON object."}
        >
          <Textarea
            rows={8}
            spellCheck={false}
            className="font-mono text-xs"
            value={json}
            onChange={(event) => setJson(event.target.value)}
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
