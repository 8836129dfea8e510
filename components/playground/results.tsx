"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { apiRequest } from "@/components/api/request";
import { runHref } from "@/components/shell/navigation";
import { Candidates } from "@/components/trace/candidates";
import { outcomeOf } from "@/components/trace/outcomes";
import { searchSummary } from "@/components/trace/search-detail";
import { UnavailableTools } from "@/components/trace/unavailable-tools";
import { Callout } from "@/components/ui/callout";
import { Id } from "@/components/ui/code";
import type { AgentTool } from "@/lib/catalog/agent-tool";
import type { BriefTool } from "@/lib/discovery/search-request";
import type { TraceEvent } from "@/lib/traces/event";
import type { Run } from "./use-run";

export interface Found {
  run: Run;
  query: string;
  /** With the schemas that were fetched since. */
  tools: AgentTool[];
  more?: BriefTool[];
  event: TraceEvent<"search"> | undefined;
}

/** The reply is what an agent gets, which has no scores. Those are in the trace. */
export async function searchIn(run: Run, query: string, limit: number | undefined): Promise<Found> {
  const params = { id: run.id };
  const reply = await apiRequest("POST /api/v1/runs/{id}/search", {
    params,
    body: { query, limit },
  });
  const { events } = await apiRequest("GET /api/v1/runs/{id}/trace", {
    params,
    query: { captures: false },
  });
  const searches = events.filter((event) => event.stage === "search");
  // A duplicated tab shares the run, and may have searched it since.
  const event = searches.findLast((one) => one.query === query.trim()) ?? searches.at(-1);
  return { run, query, tools: reply.tools, more: "more" in reply ? reply.more : undefined, event };
}

/** Gets the schema of a brief entry as a model does, by searching for its id. */
export async function fetchSchema(run: Run, id: string): Promise<AgentTool> {
  const { tools, unavailable } = await apiRequest("POST /api/v1/runs/{id}/search", {
    params: { id: run.id },
    body: { query: id },
  });
  const tool = tools.find((one) => one.id === id);
  if (tool) return tool;
  if (unavailable?.some((one) => one.id === id)) throw new Error(`The backend of ${id} is down.`);
  throw new Error(`${id} is no longer offered to this user.`);
}

interface ResultsProps {
  found: Found;
  outdated: boolean;
  activeId?: string;
  onOpen: (id: string) => void;
}

export function Results({ found, outdated, activeId, onOpen }: ResultsProps): ReactNode {
  const { run, tools, more = [], event } = found;
  const detail = event?.detail ?? {};
  const outcome = event && outcomeOf(event);
  const candidates = detail.nearest ?? detail.candidates ?? tools;
  return (
    <div className="flex flex-col gap-2">
      {outdated && (
        <Callout title="These results are from an earlier run">
          The catalog, the rules or this user have changed since. Search again to see what a run
          gets now.
        </Callout>
      )}
      {outcome?.meaning && (
        <Callout tone={outcome.tone} title={outcome.label}>
          {outcome.meaning} {Boolean(detail.nearest?.length) && "These came nearest."}
        </Callout>
      )}
      <UnavailableTools tools={detail.unavailable} />
      {candidates.length > 0 && (
        <Candidates
          label={detail.nearest ? "Nearest misses" : "Results"}
          candidates={candidates}
          activeId={activeId}
          briefNote="Choosing one fetches its schema."
          summaryOf={({ id }) => more.find((one) => one.id === id)?.summary}
          heading={({ id }) =>
            [...tools, ...more].some((one) => one.id === id) ? (
              <button
                type="button"
                aria-pressed={id === activeId}
                onClick={() => onOpen(id)}
                className="rounded-sm text-left font-medium after:absolute after:inset-0 hover:text-accent"
              >
                <Id>{id}</Id>
              </button>
            ) : (
              <Id>{id}</Id>
            )
          }
        />
      )}
      <p className="text-muted text-xs">
        {event && `${searchSummary(detail)} · `}
        <Link href={`${runHref(run.id)}?request=${event?.requestId ?? "latest"}`} className="link">
          Open the trace
        </Link>
      </p>
    </div>
  );
}
