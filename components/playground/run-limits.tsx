"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { FormDialog } from "@/components/ui/dialog";
import { formatCount, formatNumber } from "@/components/ui/format";
import { TextField } from "@/components/ui/text-field";
import { type ContextLimits, SUGGESTED_LIMITS } from "@/lib/platform/context-limits";
import type { RunRequest } from "@/lib/runs/run-request";

const FIELDS = [
  { name: "result_tokens", label: "Tokens in a result", min: 1, max: 1e9 },
  { name: "schemas", label: "Schemas in a search", min: 0, max: 20 },
] as const;

function limitsInWords({ result_tokens, schemas }: ContextLimits): string {
  return [
    result_tokens === undefined
      ? "Results come whole"
      : `Results are shortened to ${formatCount(result_tokens, "token")}`,
    schemas === undefined
      ? "a search gives every tool's schema"
      : schemas === 0
        ? "a search lists tools without their schemas"
        : `a search gives ${formatCount(schemas, "schema")} and lists the rest`,
  ].join(", and ");
}

interface RunLimitsProps {
  request: RunRequest;
  inForce: ContextLimits;
  onChange: (limits: ContextLimits | undefined) => void;
}

export function RunLimits({ request, inForce, onChange }: RunLimitsProps): ReactNode {
  const [draft, setDraft] = useState<ContextLimits>();
  const hasNone = FIELDS.every(({ name }) => inForce[name] === undefined);
  const fallback = request.agent ? "the agent's limit" : "the server's setting";
  return (
    <section
      aria-label="Limits"
      className="flex flex-wrap items-center justify-end gap-x-2 gap-y-1.5"
    >
      <p className="flex-1 basis-64 text-muted">{limitsInWords(inForce)}.</p>
      {hasNone && (
        <Button size="sm" onClick={() => onChange(SUGGESTED_LIMITS)}>
          Use suggested limits
        </Button>
      )}
      <Button size="sm" onClick={() => setDraft(request.limits ?? {})}>
        Change limits
      </Button>
      {draft && (
        <FormDialog
          title="Limits of the run"
          description={`The next search starts a run with these. An empty one is left to ${fallback}, if there is one.`}
          submitLabel="Apply"
          mutation={{ isPending: false, error: null }}
          onClose={() => setDraft(undefined)}
          onSubmit={() => {
            onChange(draft);
            setDraft(undefined);
          }}
        >
          <div className="grid gap-4 sm:grid-cols-2">
            {FIELDS.map(({ name, ...field }) => (
              <TextField
                key={name}
                {...field}
                optional
                hint={`${formatNumber(SUGGESTED_LIMITS[name])} is suggested.`}
                type="number"
                placeholder={request.limits?.[name] === undefined ? inForce[name]?.toString() : ""}
                value={draft[name] ?? ""}
                onChange={(typed) =>
                  setDraft({ ...draft, [name]: typed ? Number(typed) : undefined })
                }
              />
            ))}
          </div>
        </FormDialog>
      )}
    </section>
  );
}
