import { reachesTool } from "@/lib/catalog/tool-name";
import type { Reach, Reaching } from "@/lib/identity/reach";
import type { RequestContext } from "@/lib/platform/request";
import type { AnyDetail, TraceEvent } from "@/lib/traces/event";
import { funnelOf } from "@/lib/traces/read-events";
import { isRunOf, withinSources } from "./owners-run";
import { listEligible, type Trace } from "./read-trace";
import { getRun } from "./run-store";

/** An event can name other tools than its own, and a narrowing names every source that was down. */
function withoutOthers(reach: Reach, event: TraceEvent): TraceEvent {
  const own = (id?: string | null): string | undefined =>
    id && reachesTool(reach, id) ? id : undefined;
  const detail: AnyDetail = { ...event.detail, narrowing: undefined };
  detail.replacement &&= own(detail.replacement);
  detail.suggested &&= own(detail.suggested);
  return { ...event, toolId: own(event.toolId) ?? null, detail } as TraceEvent;
}

/** Goes by each event's own tool: the searches and calls of an MCP batch share one request id. */
function callsInReach(reach: Reach, events: TraceEvent[]): TraceEvent[] {
  return events.filter(({ toolId }) => toolId && reachesTool(reach, toolId));
}

/**
 * What a caller who is limited to sources sees of a trace: the calls of their tools. Of
 * their own playground run they see all, while every source in it is still theirs.
 */
export async function traceInReach(
  ctx: RequestContext & Reaching,
  { run: { context, input, ...shown }, events: all }: Trace,
  operatorId: string | undefined,
): Promise<Trace> {
  const { reach } = ctx;
  const run = await getRun(ctx, shown.id);
  const isOwn = isRunOf(run, operatorId);
  const isWhole = isOwn && withinSources(ctx, run, reach.sources ?? []) === run;
  const kept = isWhole ? all : callsInReach(reach, all);
  const events = kept.map((event) => withoutOthers(reach, event));
  // An owner can start a run for any user, which must not be a way to read the directory.
  const principal = (run.ownerId && run.claimed) || shown.principal;
  return {
    run: { ...shown, principal, ...(isOwn && { context, input }) },
    eligible: { count: (await listEligible(ctx, run.id, { limit: 1 })).total },
    ...funnelOf(events),
    events,
    ...(!isWhole && { ownCallsOnly: true }),
  };
}
