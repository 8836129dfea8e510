"use client";

import type { ReactNode } from "react";
import { Field } from "@/components/ui/field";
import { ListInput } from "@/components/ui/list-input";
import { TextField } from "@/components/ui/text-field";
import { Checkbox } from "@/components/ui/toggles";
import type { DirectoryFacts } from "@/lib/identity/principal";

const LISTS = [
  ["roles", "Roles"],
  ["scopes", "Scopes"],
  ["flags", "Flags"],
] as const;

const SINGLES = [
  ["plan", "Plan"],
  ["region", "Region"],
] as const;

interface FactsFieldsProps {
  facts: DirectoryFacts;
  onChange: (facts: DirectoryFacts) => void;
  /** More about the lists, shown below them. */
  children?: ReactNode;
}

/** An empty list allows none and a missing one sets no limit, so emptying a list never widens it. */
export function FactsFields({ facts, onChange, children }: FactsFieldsProps): ReactNode {
  return (
    <>
      {LISTS.map(([name, label]) => (
        <Field key={name} label={label} optional>
          <ListInput
            value={facts[name] ?? []}
            placeholder={facts[name] ? "None" : "Not set"}
            onChange={(list) => {
              if (facts[name] || list.length > 0) onChange({ ...facts, [name]: list });
            }}
          />
          {!facts[name]?.length && (
            <Checkbox
              className="text-muted text-xs"
              label={`Allow no ${name} at all`}
              checked={facts[name] !== undefined}
              onCheckedChange={(none) => onChange({ ...facts, [name]: none ? [] : undefined })}
            />
          )}
        </Field>
      ))}
      {children}
      <div className="grid grid-cols-2 gap-4">
        {SINGLES.map(([name, label]) => (
          <TextField
            key={name}
            label={label}
            optional
            value={facts[name] ?? ""}
            onChange={(value) => onChange({ ...facts, [name]: value || undefined })}
          />
        ))}
      </div>
    </>
  );
}
