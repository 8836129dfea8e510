"use client";

import type { UseQueryResult } from "@tanstack/react-query";
import { type ReactNode, useState } from "react";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Id, JsonView } from "@/components/ui/code";
import { formatNumber } from "@/components/ui/format";
import { ErrorState, LoadingState } from "@/components/ui/states";
import { Segmented } from "@/components/ui/toggles";
import { stringifyJson } from "@/lib/client/json";
import { LineDiff, WordDiff } from "../diff";
import type { Preview, Verdict } from "./use-overlay-preview";

const VIEWS = [
  { value: "whole", label: "Definition" },
  { value: "changes", label: "Changes" },
] as const;

interface ModelViewProps {
  verdict: UseQueryResult<Verdict>;
  isDraft: boolean;
}

export function ModelView({ verdict, isDraft }: ModelViewProps): ReactNode {
  const [view, setView] = useState<(typeof VIEWS)[number]["value"]>("whole");
  // While the draft is refused, the last one that was not stays in view.
  const [preview, setPreview] = useState<Preview>();
  const latest = verdict.data?.preview;
  if (latest && latest !== preview) setPreview(latest);
  const isRefused = Boolean(verdict.data?.refusal);
  return (
    <Section
      title="What the model sees"
      description={isDraft ? "With your draft." : "As it is saved."}
      className="xl:sticky xl:top-4"
      actions={<Segmented label="Show" value={view} options={VIEWS} onChange={setView} />}
    >
      {verdict.error ? (
        <ErrorState error={verdict.error} onRetry={verdict.refetch} />
      ) : (
        <div className="flex flex-col gap-3">
          {preview && <Tokens {...preview} />}
          {isRefused && <Callout tone="warn">This is from before the error in your draft.</Callout>}
          {latest && latest.problems.length > 0 && (
            <Callout tone="warn">No model gets this: the overlay does not fit the tool.</Callout>
          )}
          {preview && (view === "whole" ? <Whole {...preview} /> : <Changes {...preview} />)}
          {!verdict.data && <LoadingState />}
        </div>
      )}
    </Section>
  );
}

function Tokens({ listed, overlaid }: Preview): ReactNode {
  const saved = listed.tokens - overlaid.tokens;
  return (
    <p role="status" className="flex flex-wrap items-baseline gap-x-2 border-b pb-3 text-muted">
      <span>
        <span className="font-semibold text-fg text-xl tabular-nums tracking-tight">
          {formatNumber(overlaid.tokens)}
        </span>{" "}
        tokens, {saved === 0 ? "the same as" : `against ${formatNumber(listed.tokens)}`} without an
        overlay
      </span>
      {saved !== 0 && (
        <Badge tone={saved > 0 ? "ok" : "warn"}>
          {formatNumber(Math.abs(saved))} {saved > 0 ? "fewer" : "more"}
        </Badge>
      )}
    </p>
  );
}

function Whole({ overlaid: { name, description, inputSchema } }: Preview): ReactNode {
  return (
    <>
      <Id className="font-medium">{name}</Id>
      <p className="wrap-anywhere whitespace-pre-wrap">
        {description || <span className="text-muted">No description.</span>}
      </p>
      <JsonView
        label="Input schema for the model"
        value={inputSchema}
        className="xl:max-h-[max(24rem,100dvh-20rem)]"
      />
    </>
  );
}

function Changes({ listed, overlaid }: Preview): ReactNode {
  const wording = { before: listed.description, after: overlaid.description };
  const schema = {
    before: stringifyJson(listed.inputSchema, 2),
    after: stringifyJson(overlaid.inputSchema, 2),
  };
  if (wording.before === wording.after && schema.before === schema.after) {
    return <p className="text-muted">The description and the schema are the source's own.</p>;
  }
  return (
    <>
      {wording.before !== wording.after && <WordDiff {...wording} />}
      {schema.before !== schema.after && <LineDiff label="Changes to the schema" {...schema} />}
    </>
  );
}
