"use client";

import type { ReactNode } from "react";
import { problemAt } from "@/components/api/problems";
import { Allowed, AllowedFields } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Section } from "@/components/ui/card";
import { TextField } from "@/components/ui/text-field";
import type { ContextLimits } from "@/lib/platform/context-limits";
import type { AgentDraft } from "./agent-draft";
import type { AgentProfileProps } from "./agent-profile";

interface Limit {
  name: keyof NonNullable<AgentDraft["limits"]>;
  label: string;
  hint?: string;
  placeholder?: string;
  min?: number;
  max?: number;
}

const LIMITS: Limit[] = [
  {
    name: "result_tokens",
    label: "Tokens in a call's result",
    hint: "A longer one is shortened, and the model can read the rest. A call may ask for more.",
    placeholder: "Whole results",
  },
  {
    name: "schemas",
    label: "Schemas in a search result",
    hint: "The other matches come as one line each; with 0, all do. A search may ask for more.",
    placeholder: "One for every match",
    min: 0,
    max: 20,
  },
  { name: "results", label: "Most tools in a search result", max: 20 },
  { name: "max_tokens", label: "Most tokens in a search result" },
  { name: "run_seconds", label: "Lifetime of a run, in seconds", max: 86_400 },
];

export const LIMIT_LABELS = Object.fromEntries(
  LIMITS.map(({ name, label }) => [`limits.${name}`, label]),
);

export function AgentLimits(props: AgentProfileProps & { suggested: ContextLimits }): ReactNode {
  const { draft, update, suggested, error } = props;
  const { limits } = draft;
  const suggest = (limits?.result_tokens ?? limits?.schemas) === undefined && (
    <Allowed to="PUT /api/v1/agents/{name}">
      <Button size="sm" onClick={() => update({ limits: { ...limits, ...suggested } })}>
        Use suggested limits
      </Button>
    </Allowed>
  );
  return (
    <Section title="Limits" description="For each of its runs." actions={suggest}>
      <AllowedFields to="PUT /api/v1/agents/{name}" className="flex flex-col gap-4">
        {LIMITS.map(({ name, ...field }) => {
          const problem = problemAt(error, `limits.${name}`);
          return (
            <TextField
              key={name}
              optional
              type="number"
              min={1}
              {...field}
              error={problem && `This ${problem.message}.`}
              value={limits?.[name] ?? ""}
              onChange={(typed) =>
                update({ limits: { ...limits, [name]: typed ? Number(typed) : undefined } })
              }
            />
          );
        })}
      </AllowedFields>
    </Section>
  );
}
