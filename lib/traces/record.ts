import { isFailure, type Stage } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
import { type Span, type SpanAttributes, startSpan } from "@/lib/platform/telemetry/spans";
import { bufferEvent } from "./buffer";
import { type CallMaker, noteEvent } from "./calls/log-call";
import type { Detail, StageOutcome } from "./event";

export type TracedContext = RequestContext & { run: CallMaker & { id: string } };

/** What a stage says of itself. Nothing in it but `query` may be a value that a user supplied. */
export interface EventDraft<S extends Stage = Stage> {
  outcome: StageOutcome<S>;
  /** Set for a failure that is answered rather than thrown. */
  failed?: boolean;
  toolId?: string;
  /** Set once the tool is known to be in the snapshot. */
  version?: number;
  detail: Detail<S>;
  /** For its span alone. */
  attributes?: SpanAttributes;
  /** Sealed before it is stored. */
  query?: string;
}

function spanOf(ctx: TracedContext, stage: Stage, elapsedMs?: number): Span | undefined {
  const kind = stage === "execute" ? "dispatch" : "stage";
  return startSpan(ctx, { name: stage, kind, parent: ctx.traceparent, elapsedMs });
}

/** Tells the metrics, the span and the request's log line. */
function report(
  ctx: TracedContext,
  stage: Stage,
  { outcome, failed = false, toolId, version, attributes }: EventDraft,
  durationMs: number,
  span: Span | undefined,
): void {
  // Until it is found in the snapshot, a tool's id is only what the caller typed.
  const tool = version === undefined ? undefined : toolId;
  metricsOf(ctx).stages.observe({ stage, outcome }, durationMs / 1000);
  const { tenantId, userId } = ctx.run.subject.principal;
  if (ctx.notes) {
    Object.assign(ctx.notes, { runId: ctx.run.id, tenantId, userId, stage, outcome, tool });
  }
  span?.end(
    {
      ...attributes,
      "error.type": failed ? outcome : undefined,
      "toolcrib.run.id": ctx.run.id,
      "toolcrib.outcome": outcome,
      "toolcrib.tool.id": tool,
      "toolcrib.tool.version": version,
    },
    failed,
  );
}

export function record<S extends Stage>(
  ctx: TracedContext,
  stage: S,
  event: EventDraft<NoInfer<S>>,
  durationMs = 0,
  span = spanOf(ctx, stage, durationMs),
): void {
  report(ctx, stage, event, durationMs, span);
  noteEvent(ctx, ctx.run, stage, event);
  const sealed = event.query === undefined ? undefined : ctx.keyring.data.seal(event.query);
  bufferEvent(ctx, {
    run_id: ctx.run.id,
    request_id: ctx.requestId,
    at: new Date(Date.now() - durationMs).toISOString(),
    stage,
    outcome: event.outcome,
    failed: event.failed ?? false,
    tool_id: event.toolId,
    version: event.version,
    duration_ms: Math.round(durationMs * 100) / 100,
    detail: event.detail,
    sealed_query: sealed && Buffer.from(sealed).toString("base64"),
  });
}

/**
 * Runs one stage and records its event, which `work` fills in as it learns. A failure is recorded
 * by its code, and belongs to this stage unless it names its own.
 */
export async function inStage<S extends Stage, T>(
  ctx: TracedContext,
  stage: S,
  work: (event: EventDraft<S>, traceparent: string | undefined) => T | Promise<T>,
): Promise<T> {
  const event: EventDraft<S> = { outcome: "ok", detail: {} };
  const span = spanOf(ctx, stage);
  const start = performance.now();
  try {
    const result = await work(event, span?.traceparent ?? ctx.traceparent);
    record(ctx, stage, event, performance.now() - start, span);
    return result;
  } catch (error) {
    const failure = isFailure(error) ? error : undefined;
    if (failure) failure.stage ??= stage;
    const detail = { ...event.detail, ...failure?.explanation };
    const failed = { ...event, outcome: failure?.code ?? "internal", failed: true, detail };
    record(ctx, failure?.stage ?? stage, failed, performance.now() - start, span);
    throw error;
  }
}
