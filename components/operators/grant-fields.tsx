"use client";

import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Body } from "@/components/api/routes";
import { ChoiceField } from "@/components/ui/choice-field";
import { Field } from "@/components/ui/field";
import { ListInput } from "@/components/ui/list-input";
import { ROLES, type Role } from "./roles";

const MOST_OFFERED = 40;

interface NamesFieldProps {
  label: string;
  hint: string;
  value: string[];
  /** Each is added with a click. Any other name can be typed. */
  known: readonly string[];
  onChange: (value: string[]) => void;
}

export function NamesField({ label, hint, value, known, onChange }: NamesFieldProps): ReactNode {
  return (
    <div className="flex flex-col gap-2">
      <Field label={label} hint={hint}>
        <ListInput value={value} onChange={onChange} placeholder="Pick below, or type a name" />
      </Field>
      {/* A chosen name keeps its place, so that no other moves under the pointer. */}
      <div className="flex max-h-28 flex-wrap gap-1 overflow-y-auto">
        {known.slice(0, MOST_OFFERED).map((name) => (
          <button
            key={name}
            type="button"
            aria-label={`Add ${name}`}
            disabled={value.includes(name)}
            onClick={() => onChange([...value, name])}
            className="wrap-anywhere flex min-h-6 items-center gap-1 rounded border px-1.5 font-mono text-xs -outline-offset-2 enabled:hover:bg-subtle disabled:opacity-40"
          >
            <Plus className="size-3 shrink-0 text-muted" /> {name}
          </button>
        ))}
      </div>
    </div>
  );
}

export function SourcesField(props: Pick<NamesFieldProps, "value" | "onChange">): ReactNode {
  const known = useApiQuery("GET /api/v1/sources", {}).data?.items.map(({ name }) => name);
  const absent = props.value.filter((name) => known && !known.includes(name));
  const hint =
    absent.length > 0
      ? `No source is named ${absent.join(" or ")} yet. It is in reach once it is added.`
      : "At least one. Every other source is out of reach.";
  return <NamesField label="Sources" hint={hint} known={known ?? []} {...props} />;
}

export interface GrantDraft {
  role: Role;
  sources: string[];
}

/**
 * Sources that were picked before the role was changed stay in the form, and are not sent. The
 * rest are sorted as the server keeps them, so that a draft is seen to be what was saved.
 */
export function grantOf({ role, sources }: GrantDraft): Body<"PUT /api/v1/groups/{name}"> {
  return role === "owner" ? { role, sources: sources.toSorted() } : { role };
}

const CHOICES = Object.fromEntries(Object.entries(ROLES).map(([id, { label }]) => [id, label]));

export function GrantFields(props: {
  grant: GrantDraft;
  onChange: (fields: Partial<GrantDraft>) => void;
}): ReactNode {
  const { grant, onChange } = props;
  return (
    <>
      <ChoiceField
        label="Role"
        hint={ROLES[grant.role].can}
        value={grant.role}
        choices={CHOICES}
        onChange={(role) => onChange({ role })}
      />
      {grant.role === "owner" && (
        <SourcesField value={grant.sources} onChange={(sources) => onChange({ sources })} />
      )}
    </>
  );
}
