import { CAPTURE_QUOTA_MB } from "@/lib/catalog/capture-setting";
import { coalesce } from "@/lib/platform/coalesce";
import { loggable } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { tracesState } from "../state";

export interface CaptureRow {
  id: string;
  runId: string;
  source: string;
  toolId: string;
  version: number;
  failed: boolean;
  sealed: Uint8Array;
  /** When its call began, so that an erasure also covers the calls that were in flight. */
  at: Date;
}

export interface CaptureQueue {
  /** By source name and `failed`, which is what a quota is for. */
  waiting: Map<string, CaptureRow[]>;
  /** By source name, of those that wait or are being written. */
  bytes: Map<string, number>;
  flush(): Promise<void>;
}

/** Sooner than trace events, so that one seldom names a capture that is not there yet. */
const FLUSH_MS = 100;
const MAX_WAITING_BYTES = 64 * 2 ** 20;
const MAX_WAITING_BYTES_OF_SOURCE = MAX_WAITING_BYTES / 4;
/** Counted for each row, so that the quota also bounds their number. */
const ROW_BYTES = 1024;

function sizeOf({ sealed }: CaptureRow): number {
  return sealed.length + ROW_BYTES;
}

/**
 * A capture's position is how many bytes its quota had been given before it, so the oldest are found
 * without adding anything up. The quota's row is locked first, which puts this before or after an
 * erasure. The values come as one string of bytes, since an array of them would travel as hex.
 */
const STORE = `
  WITH quota AS (
    INSERT INTO capture_quotas AS q (source_name, failed, written) VALUES ($1, $2, $3)
    ON CONFLICT (source_name, failed) DO UPDATE SET written = q.written + $3
    RETURNING written, erased_at),
  pushed_out AS (
    DELETE FROM captures WHERE source_name = $1 AND failed = $2
      AND position < (SELECT written FROM quota) - ${CAPTURE_QUOTA_MB * 2 ** 20})
  INSERT INTO captures (id, run_id, source_name, tool_id, version, failed, position, sealed, created_at)
  SELECT id, "runId", $1, "toolId", version, $2, written - $3 + start + nth * ${ROW_BYTES},
    substring($5::bytea FROM start + 1 FOR length), at
  FROM quota, json_to_recordset($4) AS one (id text, "runId" text, "toolId" text, version int,
    at timestamptz, nth int, start int, length int)
  WHERE at > coalesce(erased_at, '-infinity')
  ON CONFLICT (id) DO NOTHING`;

async function store({ pool }: Platform, rows: CaptureRow[], bytes: number): Promise<void> {
  let end = 0;
  const facts = rows.map(({ id, runId, toolId, version, at, sealed: { length } }, nth) => {
    end += length;
    return { id, runId, toolId, version, at, nth, start: end - length, length };
  });
  const sealed = Buffer.concat(rows.map((row) => row.sealed));
  const values = [rows[0]?.source, rows[0]?.failed, bytes, JSON.stringify(facts), sealed];
  await pool.query({ name: "store-captures", text: STORE, values });
}

function openQueue(ctx: Platform): CaptureQueue {
  const waiting: CaptureQueue["waiting"] = new Map();
  const held: CaptureQueue["bytes"] = new Map();
  const flush = coalesce(async () => {
    for (const [key, rows] of [...waiting]) {
      const { source } = rows[0] as CaptureRow;
      const bytes = rows.reduce((sum, row) => sum + sizeOf(row), 0);
      waiting.delete(key);
      try {
        await store(ctx, rows, bytes);
        const left = (held.get(source) ?? 0) - bytes;
        if (left > 0) held.set(source, left);
        else held.delete(source);
      } catch (error) {
        ctx.log.warn({ ...loggable(error), source }, "could not store captures yet");
        waiting.set(key, [...rows, ...(waiting.get(key) ?? [])]);
      }
    }
  });
  const timer = setInterval(flush, FLUSH_MS).unref();
  ctx.onClose(() => {
    clearInterval(timer);
    return flush();
  });
  return { waiting, bytes: held, flush };
}

/** False while Postgres is away or behind, and too much waits for it. */
export function hasRoomToCapture(ctx: Platform, source: string): boolean {
  const bytes = tracesState(ctx).captures?.bytes;
  if (!bytes) return true;
  const all = [...bytes.values()].reduce((sum, one) => sum + one, 0);
  return all < MAX_WAITING_BYTES && (bytes.get(source) ?? 0) < MAX_WAITING_BYTES_OF_SOURCE;
}

export function queueCapture(ctx: Platform, row: CaptureRow): void {
  const state = tracesState(ctx);
  state.captures ??= openQueue(ctx);
  const { waiting, bytes } = state.captures;
  const key = `${row.source} ${row.failed}`;
  const rows = waiting.get(key) ?? [];
  rows.push(row);
  waiting.set(key, rows);
  bytes.set(row.source, (bytes.get(row.source) ?? 0) + sizeOf(row));
}

/** Stores this node's waiting captures now. */
export async function flushCaptures(ctx: Platform): Promise<void> {
  await tracesState(ctx).captures?.flush();
}
