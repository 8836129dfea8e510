"use client";

import { type ReactNode, useState } from "react";
import { Field } from "@/components/ui/field";
import { formatCount } from "@/components/ui/format";
import { Input, Select, Textarea } from "@/components/ui/input";
import { stringifyJson } from "@/lib/client/json";
import type { ArgumentField, Draft } from "./argument-fields";

/** With more fields than this, the optional ones are folded away. */
const ALL_IN_VIEW = 6;

interface ArgumentFormProps {
  fields: ArgumentField[];
  draft: Draft;
  problems: Record<string, string>;
  onChange: (draft: Draft) => void;
}

export function ArgumentForm({ fields, draft, problems, onChange }: ArgumentFormProps): ReactNode {
  // As it was at first, or a field would move as it is typed in.
  const [given] = useState(draft);
  const typed = fields.filter(({ kind }) => kind !== "group");
  if (typed.length === 0)
    return (
      <p className="text-muted">Its schema names no arguments. Choose JSON to send some anyway.</p>
    );
  const folded =
    typed.length > ALL_IN_VIEW ? typed.filter(({ key, required }) => !required && !given[key]) : [];
  const row = (field: ArgumentField): ReactNode => (
    <Field
      key={field.key}
      label={<span className="wrap-anywhere font-mono text-xs">{field.path.join(".")}</span>}
      optional={!field.required}
      error={problems[field.key]}
      hint={
        typeof field.schema.description === "string" && (
          <span className="line-clamp-2">{field.schema.description}</span>
        )
      }
    >
      <Control
        field={field}
        value={draft[field.key] ?? ""}
        onChange={({ target }) => onChange({ ...draft, [field.key]: target.value })}
      />
    </Field>
  );
  return (
    <>
      {typed.filter((field) => !folded.includes(field)).map(row)}
      {folded.length > 0 && (
        <details
          ref={(details) => {
            if (details && folded.some(({ key }) => problems[key])) details.open = true;
          }}
        >
          <summary className="w-fit rounded-sm py-1 text-muted">
            {formatCount(folded.length, "optional argument")}
          </summary>
          <div className="mt-3 flex flex-col gap-4">{folded.map(row)}</div>
        </details>
      )}
    </>
  );
}

interface ControlProps {
  field: ArgumentField;
  value: string;
  onChange: (event: { target: { value: string } }) => void;
}

function Control({ field: { kind, choices, schema }, ...control }: ControlProps): ReactNode {
  // An input would drop the line breaks of a text that came with some.
  const [hasLines] = useState(control.value.includes("\n"));
  const fallback =
    schema.default === undefined ? undefined : `Default: ${stringifyJson(schema.default)}`;
  if (choices) {
    return (
      <Select {...control}>
        <option value="">{fallback ?? "Not set"}</option>
        {choices.map((choice) => (
          <option key={stringifyJson(choice)} value={stringifyJson(choice)}>
            {typeof choice === "string" ? choice : stringifyJson(choice)}
          </option>
        ))}
      </Select>
    );
  }
  if (kind === "text" && hasLines) return <Textarea {...control} rows={4} />;
  if (kind === "json") {
    const shape = typeof schema.type === "string" ? `A JSON ${schema.type}` : "JSON";
    return (
      <Textarea
        {...control}
        rows={2}
        spellCheck={false}
        placeholder={fallback ?? shape}
        className="font-mono text-xs"
      />
    );
  }
  return (
    <Input
      {...control}
      autoComplete="off"
      placeholder={fallback ?? (kind === "number" ? "A number" : undefined)}
    />
  );
}
