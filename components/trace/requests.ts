import type { Trace } from "@/lib/runs/read-trace";
import type { RunsQuery } from "@/lib/runs/run-listing";
import type { AnyDetail, TraceEvent } from "@/lib/traces/event";
import { kindBegunBy, type RequestKind } from "@/lib/traces/request-kind";

/** A run's start, one search, one call or one read of a kept result. */
export interface TracedRequest {
  /** Its name in the URL: the request's id, unless that request did several things. */
  key: string;
  kind: RequestKind;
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

export type RequestFilter = { [Key in "tool" | "stage"]?: RunsQuery[Key] | null };

/** Whether it is a request for which the list of runs, so filtered, has its run. */
export function matches({ events }: TracedRequest, { tool, stage }: RequestFilter): boolean {
  return events.some(
    (event) =>
      (!tool || event.toolId === tool) &&
      (!stage || (event.failed && (stage === "any" || event.stage === stage))),
  );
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
  if (kind === "read") return first.toolId ? `Read a result of ${first.toolId}` : "Read a result";
  return kind === "start" ? "Run started" : "Request turned away";
}
