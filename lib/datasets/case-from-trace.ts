import type { EvalCase } from "@/lib/gate/case";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { getRun } from "@/lib/runs/run-store";
import type { TraceEvent } from "@/lib/traces/event";
import { lookedUpBy } from "@/lib/traces/look-up";
import { readEvents } from "@/lib/traces/read-events";
import { kindBegunBy } from "@/lib/traces/request-kind";

export interface TracedSearch {
  runId: string;
  requestId: string;
  /** The owner's pick, which wins over what was called. An empty one expects no tool. */
  acceptable?: string[];
  /** Unless false, of several tools that were called the first that succeeded is expected. */
  guess?: boolean;
}

/** The `details` of the conflict that asks for the owner's pick. */
export type Choice = { query: string; called: string[]; candidates: string[] };

/**
 * The events of the calls before the next search, of tools that the run had. Fetching a schema is
 * on the way to a call, and a read may be of any earlier one.
 */
function callsAfter(later: TraceEvent[]): TraceEvent[] {
  const next = later.findIndex((event) => event.stage === "search" && !lookedUpBy(event));
  const between = later.slice(0, next < 0 ? undefined : next);
  return between.filter((event) => event.version && kindBegunBy(event) !== "read");
}

function guessAmong(calls: TraceEvent[]): string | undefined {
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
  const calls = callsAfter(events.slice(at + 1));
  const called = [...new Set(calls.flatMap(({ toolId }) => toolId ?? []))];
  const guessed = called.length > 1 && traced.guess === false ? undefined : guessAmong(calls);
  const acceptable = traced.acceptable ?? (guessed && [guessed]);
  if (!acceptable) {
    const found = detail.nearest ?? detail.candidates ?? [];
    const details: Choice = { query, called, candidates: found.map(({ id }) => id) };
    const what = called.length > 0 ? "Calls of several tools" : "No call";
    const message = `${what} followed this search. Give the acceptable tools, or [] for none.`;
    throw new Failure("conflict", message, { details });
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
