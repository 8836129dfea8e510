"use client";

import type { ReactNode } from "react";
import { AddCaseButton } from "@/components/evals/add-case-button";
import { toolHref } from "@/components/shell/navigation";
import { Badge } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { formatCount } from "@/components/ui/format";
import type { Candidate, Detail } from "@/lib/traces/event";
import { lookedUpBy } from "@/lib/traces/look-up";
import { Candidates } from "./candidates";
import { Values } from "./conditions";
import type { DetailProps } from "./requests";
import { UnavailableTools } from "./unavailable-tools";

const RANKERS: Record<string, string> = {
  hybrid: "by words and meaning",
  lexical: "by words alone",
};

/** "5 of 31 tools, ranked by words and meaning · about 640 tokens". */
export function searchSummary({
  candidates = [],
  searched = 0,
  ranker = "none",
  modelBusy,
  filtered,
  tokens,
}: Detail<"search">): string {
  const brief = candidates.filter((one) => one.brief).length;
  return [
    `${candidates.length} of ${formatCount(searched, "tool")}${RANKERS[ranker] ? `, ranked ${RANKERS[ranker]}` : ""}`,
    brief > 0 && `${candidates.length - brief} with a schema`,
    modelBusy && "the model was busy",
    filtered && "one domain only",
    tokens && `about ${formatCount(tokens, "token")}`,
  ]
    .filter(Boolean)
    .join(" · ");
}

export function SearchDetail({ trace, request }: DetailProps): ReactNode {
  const { candidates = [], nearest = [], overBudget = [], mismatched, narrowing } = request.detail;
  const has = (refs: readonly { id: string }[], id: string): boolean =>
    refs.some((one) => one.id === id);
  const heading = ({ id, version }: Candidate): ReactNode => (
    <>
      <Id href={toolHref(id)} className="font-medium">
        {id}
      </Id>
      <span className="text-muted text-xs">v{version}</span>
      {has(trace.executed, id) ? (
        <Badge tone="ok">Executed</Badge>
      ) : (
        has(trace.selected, id) && <Badge tone="accent">Selected</Badge>
      )}
      {has(mismatched ?? [], id) && <Badge tone="danger">Withheld</Badge>}
    </>
  );
  const lookedUp = lookedUpBy(request.first);
  const lists = [
    { label: "Candidates", candidates },
    {
      label: "Dropped to fit the token budget",
      candidates: overBudget,
      firstRank: candidates.length + 1,
    },
    { label: "Nearest misses", candidates: nearest },
  ];
  return (
    <>
      <div className="flex flex-wrap items-center justify-between gap-2">
        <p className="text-muted">
          {lookedUp
            ? `A search for an id, which fetches its schema · about ${formatCount(request.detail.tokens ?? 0, "token")}`
            : request.detail.ranker
              ? searchSummary(request.detail)
              : "No tool was ranked"}
        </p>
        {request.first.query && request.first.stage === "search" && !lookedUp && (
          <AddCaseButton
            key={request.key}
            runId={trace.run.id}
            requestId={request.first.requestId}
          />
        )}
      </div>
      <UnavailableTools tools={request.detail.unavailable} />
      {narrowing && (
        <Facts>
          <Fact label="Left out">Tools that were withdrawn, ruled out or unreachable by then</Fact>
          {narrowing.down.length > 0 && (
            <Fact label="Sources down">
              <Values values={narrowing.down} />
            </Fact>
          )}
        </Facts>
      )}
      {lists.map(
        (list) =>
          list.candidates.length > 0 && (
            <div key={list.label}>
              <h3 className="mb-1.5 font-medium">{list.label}</h3>
              <Candidates {...list} heading={heading} />
            </div>
          ),
      )}
    </>
  );
}
