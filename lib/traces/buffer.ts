import { coalesce } from "@/lib/platform/coalesce";
import { loggable, type Stage } from "@/lib/platform/errors";
import type { RunKind } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
import type { LoggedOutcome } from "./calls/outcomes";
import type { Detail, StageOutcome } from "./event";
import { tracesState } from "./state";

/** A row of `trace_events`, with `sealed_query` in base64. */
export interface EventRow {
  run_id: string;
  request_id: string;
  at: string;
  stage: Stage;
  outcome: StageOutcome;
  failed: boolean;
  tool_id?: string;
  version?: number;
  duration_ms: number;
  detail: Detail<Stage>;
  sealed_query?: string;
  /** Its batch failed, perhaps only after it was stored. */
  resent?: boolean;
}

/** A row of `call_log`, less its position. */
export interface CallRow {
  id: string;
  request_id: string;
  run_id?: string;
  kind: RunKind;
  agent?: string;
  tenant_id: string;
  user_id: string;
  tool: string;
  source?: string;
  version?: number;
  outcome: LoggedOutcome;
  stage: Stage;
  http_status?: number;
  call_id?: string;
  approval_id?: string;
  started_at: string;
  duration_ms?: number;
}

export interface TraceBuffer {
  events: EventRow[];
  calls: CallRow[];
  /** How many more calls may be stored without waiting for the timer. */
  atOnce: number;
  flush(): Promise<void>;
}

const FLUSH_MS = 250;
/**
 * The log is in the order of storing, so two nodes' batches would put a call ahead of one that had
 * ended before it began. A quiet node can afford a statement for each call, and a busy one cannot.
 */
const AT_ONCE = { most: 30, regainedEachFlush: 3 };
/** While Postgres is away, events and calls wait up to this many each; then the oldest go. */
const MAX_WAITING = 50_000;

const CALL_COLUMNS = `id, request_id, run_id, kind, agent, tenant_id, user_id, tool, source, version,
  outcome, stage, http_status, call_id, approval_id, started_at, duration_ms`;

/**
 * One statement, so the lock that `next_position` takes never waits for this node. Postgres runs the
 * `WITH` parts last, so it is held for the calls alone. A batch whose reply was lost is sent again,
 * and its events, which have no id of their own, are then looked for in their run.
 */
const INSERT = `
  WITH logged AS (
    INSERT INTO call_log (position, ${CALL_COLUMNS})
    SELECT next_position('call_positions', started_at + coalesce(duration_ms, 0) * interval '1 ms'),
      ${CALL_COLUMNS}
    FROM json_populate_recordset(NULL::call_log, $2)
    ON CONFLICT (id) DO NOTHING),
  cleared AS (
    UPDATE calls SET unlogged = NULL
    WHERE id = ANY ($3) AND unlogged IS NOT NULL AND unlogged->>'id' = ANY ($4))
  INSERT INTO trace_events (run_id, request_id, at, stage, outcome, failed, tool_id, version,
    duration_ms, detail, sealed_query)
  SELECT run_id, request_id, at, stage, outcome, failed, tool_id, version, duration_ms, detail,
    decode(sealed_query, 'base64')
  FROM json_to_recordset($1) AS event (run_id text, request_id text, at timestamptz, stage text,
    outcome text, failed boolean, tool_id text, version int, duration_ms float8, detail jsonb,
    sealed_query text, resent boolean)
  WHERE resent IS NULL OR NOT EXISTS (
    SELECT FROM trace_events stored
    WHERE stored.run_id = event.run_id AND stored.request_id = event.request_id
      AND stored.stage = event.stage AND stored.at = event.at AND stored.detail = event.detail
    OFFSET 0)`;

/** Postgres refuses NUL and half a surrogate pair, and one such event would cost the whole batch. */
export function storable(rows: object): string {
  return JSON.stringify(rows).replace(/\\(\\|u0000|ud[89a-f][0-9a-f]{2})/g, (found) =>
    found === "\\\\" ? found : "\\ufffd",
  );
}

/** Puts a batch back ahead of what has come since, and returns how many had no room. */
function putBack<Row>(batch: Row[], rows: Row[]): number {
  const waiting = [...batch, ...rows.splice(0)];
  for (const row of waiting.slice(-MAX_WAITING)) rows.push(row);
  return waiting.length - rows.length;
}

function openBuffer(ctx: Platform): TraceBuffer {
  const { pool, log } = ctx;
  const flush = coalesce(async () => {
    const [events, calls] = [buffer.events.splice(0), buffer.calls.splice(0)];
    if (events.length + calls.length === 0) return;
    const ids = [calls.flatMap((call) => call.call_id ?? []), calls.map((call) => call.id)];
    try {
      await pool.query({
        name: "trace",
        text: INSERT,
        values: [storable(events), storable(calls), ...ids],
      });
    } catch (error) {
      log.warn({ ...loggable(error), events: events.length }, "could not store trace events yet");
      for (const event of events) event.resent = true;
      buffer.atOnce = 0;
      const dropped = putBack(events, buffer.events) + putBack(calls, buffer.calls);
      metricsOf(ctx).droppedEvents.inc(dropped);
    }
  });
  const buffer: TraceBuffer = { events: [], calls: [], atOnce: AT_ONCE.most, flush };
  const timer = setInterval(() => {
    // Calls that are waiting found none left, so the node is still busy.
    if (buffer.calls.length === 0) {
      buffer.atOnce = Math.min(AT_ONCE.most, buffer.atOnce + AT_ONCE.regainedEachFlush);
    }
    void flush();
  }, FLUSH_MS).unref();
  ctx.onClose(() => {
    clearInterval(timer);
    return flush();
  });
  return buffer;
}

function bufferOf(ctx: Platform): TraceBuffer {
  const state = tracesState(ctx);
  state.buffer ??= openBuffer(ctx);
  return state.buffer;
}

export function bufferEvent(ctx: Platform, row: EventRow): void {
  bufferOf(ctx).events.push(row);
}

export function bufferCall(ctx: Platform, row: CallRow): void {
  const buffer = bufferOf(ctx);
  buffer.calls.push(row);
  if (buffer.atOnce === 0) return;
  buffer.atOnce--;
  void buffer.flush();
}

/** Stores this node's waiting events now. Other nodes' follow within a quarter of a second. */
export function flushTraces(ctx: Platform): Promise<void> {
  return bufferOf(ctx).flush();
}
