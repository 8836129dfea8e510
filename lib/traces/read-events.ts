import type { Stage } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { flushTraces } from "./buffer";
import type { TraceEvent, VersionRef } from "./event";
import { unsealQuery } from "./sealed-query";

export interface Funnel {
  /** Returned by a search. */
  candidates: VersionRef[];
  /** Named in a call and found in the snapshot. */
  selected: VersionRef[];
  /** Sent to the backend. */
  executed: VersionRef[];
}

export async function readEvents(
  ctx: Platform,
  runId: string,
  { withQueries }: { withQueries: boolean },
): Promise<TraceEvent[]> {
  await flushTraces(ctx);
  const rows = await ctx.db.traceEvent.findMany({ where: { runId }, orderBy: { id: "asc" } });
  // Nodes store their batches in any order, so requests go by when they began.
  const began = new Map(rows.toReversed().map((row) => [row.requestId, row.at.getTime()]));
  rows.sort((a, b) => (began.get(a.requestId) ?? 0) - (began.get(b.requestId) ?? 0));
  return rows.map(({ id: _, runId: _run, sealedQuery, ...row }) => ({
    ...row,
    at: row.at.toISOString(),
    stage: row.stage as Stage,
    detail: row.detail as JsonObject,
    query: withQueries && sealedQuery ? unsealQuery(ctx, sealedQuery) : undefined,
  }));
}

function distinct(refs: VersionRef[]): VersionRef[] {
  return [...new Map(refs.map(({ id, version }) => [id, { id, version }])).values()];
}

function toolOf({ toolId, version }: TraceEvent): VersionRef[] {
  return toolId && version ? [{ id: toolId, version }] : [];
}

export function funnelOf(events: TraceEvent[]): Funnel {
  const searches = events.filter((event) => event.stage === "search");
  return {
    candidates: distinct(
      searches.flatMap((event) => (event.detail.candidates ?? []) as VersionRef[]),
    ),
    selected: distinct(events.flatMap(toolOf)),
    executed: distinct(events.filter((event) => event.detail.dispatched).flatMap(toolOf)),
  };
}
