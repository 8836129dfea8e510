import { coalesce } from "@/lib/platform/coalesce";
import { loggable, type Stage } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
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
}

export interface TraceBuffer {
  rows: EventRow[];
  flush(): Promise<void>;
}

const FLUSH_MS = 250;
/** While Postgres is away, events wait up to this many; then the oldest go. */
const MAX_WAITING = 50_000;

const INSERT = `
  INSERT INTO trace_events (run_id, request_id, at, stage, outcome, failed, tool_id, version,
    duration_ms, detail, sealed_query)
  SELECT run_id, request_id, at, stage, outcome, failed, tool_id, version, duration_ms, detail,
    decode(sealed_query, 'base64')
  FROM json_to_recordset($1) AS event (run_id text, request_id text, at timestamptz, stage text,
    outcome text, failed boolean, tool_id text, version int, duration_ms float8, detail jsonb,
    sealed_query text)`;

/** Postgres refuses NUL and half a surrogate pair, and one such event would cost the whole batch. */
function storable(json: string): string {
  return json.replace(/\\(\\|u0000|ud[89a-f][0-9a-f]{2})/g, (found) =>
    found === "\\\\" ? found : "\\ufffd",
  );
}

function openBuffer(ctx: Platform): TraceBuffer {
  const { pool, log } = ctx;
  const rows: EventRow[] = [];
  const flush = coalesce(async () => {
    const batch = rows.splice(0);
    if (batch.length === 0) return;
    try {
      await pool.query({ name: "trace", text: INSERT, values: [storable(JSON.stringify(batch))] });
    } catch (error) {
      log.warn({ ...loggable(error), events: batch.length }, "could not store trace events yet");
      const waiting = [...batch, ...rows.splice(0)];
      metricsOf(ctx).droppedEvents.inc(Math.max(0, waiting.length - MAX_WAITING));
      for (const row of waiting.slice(-MAX_WAITING)) rows.push(row);
    }
  });
  const timer = setInterval(flush, FLUSH_MS).unref();
  ctx.onClose(() => {
    clearInterval(timer);
    return flush();
  });
  return { rows, flush };
}

function bufferOf(ctx: Platform): TraceBuffer {
  const state = tracesState(ctx);
  state.buffer ??= openBuffer(ctx);
  return state.buffer;
}

export function bufferEvent(ctx: Platform, row: EventRow): void {
  bufferOf(ctx).rows.push(row);
}

/** Stores this node's waiting events now. Other nodes' follow within a quarter of a second. */
export function flushTraces(ctx: Platform): Promise<void> {
  return bufferOf(ctx).flush();
}
