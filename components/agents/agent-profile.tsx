"use client";

import type { ReactNode } from "react";
import { problemAt } from "@/components/api/problems";
import { AllowedFields } from "@/components/ui/allowed";
import { Fact, Facts, Section } from "@/components/ui/card";
import { Field } from "@/components/ui/field";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Input, Textarea } from "@/components/ui/input";
import { Skeleton } from "@/components/ui/states";
import { metaToolsFor } from "@/lib/runs/meta-tools";
import type { AgentPreview } from "@/lib/runs/preview-agent";
import type { AgentDraft } from "./agent-draft";

interface AgentCostProps {
  preview: AgentPreview | undefined;
  limits: AgentDraft["limits"];
}

export function AgentCost({ preview, limits }: AgentCostProps): ReactNode {
  const { length: count } = metaToolsFor(limits);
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
            <Fact label={count > 2 ? "Search, execute, read" : "Search and execute"}>
              {size({ count, tokens: preview.upfrontTokens - preview.direct.tokens })}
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

export interface AgentProfileProps {
  draft: AgentDraft;
  update: (fields: Partial<AgentDraft>) => void;
  error: Error | null;
}

export function AgentProfile({ draft, update, error }: AgentProfileProps): ReactNode {
  return (
    <Section title="Description and prompt">
      <AllowedFields to="PUT /api/v1/agents/{name}" className="flex flex-col gap-4">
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
      </AllowedFields>
    </Section>
  );
}
