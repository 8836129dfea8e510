"use client";

import type { ReactNode } from "react";
import { problemAt } from "@/components/api/problems";
import { AdminFields } from "@/components/ui/admin-only";
import { Fact, Facts, Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Input, Textarea } from "@/components/ui/input";
import { Skeleton } from "@/components/ui/states";
import { TextField } from "@/components/ui/text-field";
import type { AgentPreview } from "@/lib/runs/preview-agent";
import type { AgentDraft } from "./agent-draft";

export function AgentCost({ preview }: { preview: AgentPreview | undefined }): ReactNode {
  const size = ({ count, tokens }: AgentPreview["direct"]): string =>
    `${formatCount(count, "tool")}, ${formatCount(tokens, "token")}`;
  return (
    <Section title="Upfront cost" description="Estimated, for a user who passes every rule.">
      {preview ? (
        <>
          <p className="mb-3 text-muted">
            <span className="font-semibold text-fg text-xl tabular-nums tracking-tight">
              {formatNumber(preview.upfrontTokens)}
            </span>{" "}
            tokens before the first search
          </p>
          <Facts>
            <Fact label="Upfront">{size(preview.direct)}</Fact>
            <Fact label="Search and execute">
              {size({ count: 2, tokens: preview.upfrontTokens - preview.direct.tokens })}
            </Fact>
            <Fact label="Kept out of context">{size(preview.discoverable)}</Fact>
          </Facts>
        </>
      ) : (
        <Skeleton className="h-28" />
      )}
    </Section>
  );
}

const LIMITS = [
  { name: "results", label: "Most tools in a search result", max: 20 },
  { name: "max_tokens", label: "Most tokens in a search result", max: undefined },
  { name: "run_seconds", label: "Lifetime of a run, in seconds", max: 86_400 },
] as const;

interface AgentProfileProps {
  draft: AgentDraft;
  update: (fields: Partial<AgentDraft>) => void;
  error: Error | null;
}

export function AgentProfile({ draft, update, error }: AgentProfileProps): ReactNode {
  return (
    <Section title="Prompt and limits">
      <AdminFields className="flex flex-col gap-4">
        <Field label="Description" optional error={problemAt(error, "description")?.message}>
          <Input
            value={draft.description ?? ""}
            onChange={(event) => update({ description: event.target.value })}
          />
        </Field>
        <Field label="System prompt" optional hint="Handed to whoever starts a run.">
          <Textarea
            className="field-sizing-content max-h-96 min-h-24"
            value={draft.system_prompt ?? ""}
            onChange={(event) => update({ system_prompt: event.target.value })}
          />
        </Field>
        {LIMITS.map(({ name, label, max }) => (
          <TextField
            key={name}
            label={label}
            optional
            type="number"
            min={1}
            max={max}
            value={draft.limits?.[name] ?? ""}
            onChange={(typed) =>
              update({ limits: { ...draft.limits, [name]: typed ? Number(typed) : undefined } })
            }
          />
        ))}
      </AdminFields>
    </Section>
  );
}
