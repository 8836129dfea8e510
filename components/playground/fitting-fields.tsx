"use client";

import type { ReactNode } from "react";
import { TextField } from "@/components/ui/text-field";
import type { CallRequest } from "@/lib/execution/call-request";

/** What a call or a read asks to have of a result. */
export type Fitting = Pick<CallRequest, "select" | "maxTokens">;

interface FittingFieldsProps {
  value: Fitting;
  onChange: (fields: Fitting) => void;
  /** The budget that holds unless one is typed. */
  runTokens: number | undefined;
}

export function FittingFields({ value, onChange, runTokens }: FittingFieldsProps): ReactNode {
  return (
    <div className="grid gap-3 sm:grid-cols-[minmax(0,1fr)_9.5rem]">
      <TextField
        optional
        label="Select"
        placeholder="JMESPath, like [].name"
        className="[&_input]:font-mono [&_input]:text-xs"
        value={value.select ?? ""}
        onChange={(typed) => onChange({ select: typed || undefined })}
      />
      <TextField
        optional
        label="Max tokens"
        type="number"
        min={1}
        max={1e9}
        placeholder={runTokens?.toString()}
        value={value.maxTokens ?? ""}
        onChange={(typed) => onChange({ maxTokens: typed ? Number(typed) : undefined })}
      />
    </div>
  );
}
