import type { Trace } from "@/lib/runs/read-trace";
import type { AnyDetail, TraceEvent } from "@/lib/traces/event";

/** A run's start, one search or one call. */
export interface TracedRequest {
  /** Its name in the URL: the request's id, unless that request did several things. */
  key: string;
  kind: "start" | "search" | "call" | "turned_away";
  first: TraceEvent;
  /** The event that says how it ended. */
  last: TraceEvent;
  events: TraceEvent[];
  detail: AnyDetail;
  failed: boolean;
  durationMs: number;
}

export interface DetailProps {
  trace: Trace;
  request: TracedRequest;
}

/** The kind of request that this event begins, if it begins one. */
function kindBegunBy({ stage, failed, toolId }: TraceEvent): TracedRequest["kind"] | undefined {
  if (stage === "identify") return failed ? "turned_away" : "start";
  if (stage === "search") return "search";
  return stage === "select" || (stage === "hydrate" && toolId) ? "call" : undefined;
}

/** An MCP request can start a run and search it under one id, so an id alone does not group. */
export function groupRequests(events: readonly TraceEvent[]): TracedRequest[] {
  const requests: TracedRequest[] = [];
  const latest = new Map<string, TracedRequest>();
  const taken = new Set<string>();
  for (const event of events) {
    const kind = kindBegunBy(event);
    let request = kind ? undefined : latest.get(event.requestId);
    if (!request) {
      const name = kind === "start" ? "start" : event.requestId;
      const key = taken.has(name) ? `${name}.${requests.length}` : name;
      const empty = { events: [], detail: {}, failed: false, durationMs: 0 };
      request = { key, kind: kind ?? "call", first: event, last: event, ...empty };
      taken.add(key);
      latest.set(event.requestId, request);
      requests.push(request);
    }
    request.events.push(event);
    Object.assign(request.detail, event.detail);
    request.durationMs += event.durationMs;
    if (!request.failed) request.last = event;
    request.failed ||= event.failed;
  }
  return requests;
}

/** What the inspector opens on: the first refusal, or else the first thing that may need a look. */
export function mostTelling(requests: readonly TracedRequest[]): TracedRequest | undefined {
  return (
    requests.find(({ failed }) => failed) ??
    requests.find(
      ({ last }) => last.outcome === "no_relevant_tool" || last.outcome === "approval_required",
    ) ??
    requests.find(({ kind }) => kind !== "start") ??
    requests[0]
  );
}

export function titleOf({ kind, first, detail }: TracedRequest): string {
  if (kind === "search") return first.query ?? "A search whose words have expired";
  if (kind === "call") return first.toolId ?? detail.requested ?? "A call";
  return kind === "start" ? "Run started" : "Request turned away";
}
