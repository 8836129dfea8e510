import type { EvalCase } from "@/lib/gate/case";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { getRun } from "@/lib/runs/run-store";
import type { TraceEvent } from "@/lib/traces/event";
import { readEvents } from "@/lib/traces/read-events";

export interface TracedSearch {
  runId: string;
  requestId: string;
  /** The owner's pick, which wins over what was called. An empty one expects no tool. */
  acceptable?: string[];
}

/** Among the calls before the next search, the first that succeeded, else the first that was made. */
function toolThenCalled(later: TraceEvent[]): string | undefined {
  const next = later.findIndex(({ stage }) => stage === "search");
  const calls = later.slice(0, next < 0 ? undefined : next).filter(({ version }) => version);
  const succeeded = calls.find(({ stage, outcome }) => stage === "execute" && outcome === "ok");
  return (succeeded ?? calls[0])?.toolId ?? undefined;
}

function unlessEmpty<Value extends object>(value: Value): Value | undefined {
  return Object.keys(value).length > 0 ? value : undefined;
}

export async function caseFromTrace(ctx: Platform, traced: TracedSearch): Promise<EvalCase> {
  const { runId, requestId } = traced;
  const { subject, agent } = await getRun(ctx, runId);
  const events = await readEvents(ctx, runId, { withQueries: true });
  const at = events.findIndex((event) => event.requestId === requestId && event.stage === "search");
  const search = events[at];
  if (search?.stage !== "search")
    throw new Failure("not_found", `${runId} has no search ${requestId}.`);
  const { query, detail } = search;
  if (query === undefined) {
    throw new Failure("not_found", "This search's text has expired, so it cannot become a case.");
  }
  const called = toolThenCalled(events.slice(at + 1));
  const acceptable = traced.acceptable ?? (called && [called]);
  if (!acceptable) {
    const found = detail.nearest ?? detail.candidates ?? [];
    const message = "No call followed this search. Give the acceptable tools, or [] for none.";
    throw new Failure("conflict", message, {
      details: { query, candidates: found.map(({ id }) => id) },
    });
  }
  return {
    query,
    ...subject,
    agent,
    context: unlessEmpty(subject.context),
    input: unlessEmpty(subject.input),
    limit: detail.limit,
    acceptable,
    noTool: acceptable.length === 0 || undefined,
  };
}
