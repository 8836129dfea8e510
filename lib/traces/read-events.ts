import { toUSVString } from "node:util";
import type { TraceEvent as StoredEvent } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { flushTraces } from "./buffer";
import type { AnyDetail, TraceEvent, VersionRef } from "./event";

export interface Funnel {
  /** Returned by a search. */
  candidates: VersionRef[];
  /** Named in a call and found in the snapshot. */
  selected: VersionRef[];
  /** Sent to the backend. */
  executed: VersionRef[];
  /** Named in a call and not found there: an id or the words of the call, and any version it gave. */
  notInSnapshot: { id: string; version?: number }[];
}

/** A stored query may end in half of a character, which nothing could hash or store again. */
export function unsealQuery(ctx: Platform, sealed: Uint8Array): string {
  return toUSVString(ctx.keyring.data.unseal<string>(sealed));
}

/** Only `record` writes rows, so this is the one place that takes their shape on trust. */
export function eventOf(
  ctx: Platform,
  { id: _, runId: _run, sealedQuery, ...row }: StoredEvent,
  { withQueries }: { withQueries: boolean },
): TraceEvent {
  const query = withQueries && sealedQuery ? unsealQuery(ctx, sealedQuery) : undefined;
  return { ...row, at: row.at.toISOString(), query } as TraceEvent;
}

export async function readEvents(
  ctx: Platform,
  runId: string,
  shown: { withQueries: boolean },
): Promise<TraceEvent[]> {
  await flushTraces(ctx);
  const rows = await ctx.db.traceEvent.findMany({ where: { runId }, orderBy: { id: "asc" } });
  // Nodes store their batches in any order, so requests go by when they began.
  const began = new Map(rows.toReversed().map((row) => [row.requestId, row.at.getTime()]));
  rows.sort((a, b) => (began.get(a.requestId) ?? 0) - (began.get(b.requestId) ?? 0));
  return rows.map((row) => eventOf(ctx, row, shown));
}

function distinct(refs: VersionRef[]): VersionRef[] {
  return [...new Map(refs.map(({ id, version }) => [id, { id, version }])).values()];
}

function toolOf({ toolId, version }: TraceEvent): VersionRef[] {
  return toolId && version ? [{ id: toolId, version }] : [];
}

function notInSnapshot(events: TraceEvent[]): Funnel["notInSnapshot"] {
  const named = events.flatMap(({ toolId, detail }) => {
    const { requested, requestedVersion }: AnyDetail = detail;
    if (requested === undefined) return [];
    return { id: toolId ?? requested, version: requestedVersion ?? undefined };
  });
  return [...new Map(named.map((one) => [`${one.version} ${one.id}`, one])).values()];
}

export function funnelOf(events: TraceEvent[]): Funnel {
  const searches = events.filter((event) => event.stage === "search");
  const sent = events.filter((event) => event.stage === "execute" && event.detail.dispatched);
  return {
    candidates: distinct(searches.flatMap((event) => event.detail.candidates ?? [])),
    selected: distinct(events.flatMap(toolOf)),
    executed: distinct(sent.flatMap(toolOf)),
    notInSnapshot: notInSnapshot(events),
  };
}
