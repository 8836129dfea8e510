import { captureDays } from "@/lib/catalog/capture-setting";
import { KEY_HOURS } from "@/lib/execution/ledger";
import type { Config } from "@/lib/platform/config";
import { MESSAGE_LIFE_MS } from "@/lib/platform/messages";
import type { Platform } from "@/lib/platform/platform";

const HOUR_MS = 3_600_000;

/** Erases a column of the rows older than `before`, or else deletes them. */
interface Sweep {
  table: string;
  /** The column that tells a row's age. */
  age: string;
  before: Date;
  erase?: string;
  /** A further condition on `old`, the row. `$1` is `before`. */
  where?: string;
}

export function sweepsOf(config: Config, now: Date): Sweep[] {
  const ago = (hours: number): Date => new Date(now.getTime() - hours * HOUR_MS);
  const sealedHours = config.TOOLCRIB_SEALED_RETENTION_DAYS * 24;
  const traceHours = config.TOOLCRIB_TRACE_RETENTION_DAYS * 24;
  const [sealed, traced] = [ago(sealedHours), ago(traceHours)];
  // A live run decides with its inputs, and an open approval shows its arguments.
  const ended = "old.expires_at < now()";
  return [
    {
      table: "trace_events",
      age: "at",
      before: traced,
      // A trace goes whole, with its run.
      where: "NOT EXISTS (SELECT FROM runs WHERE id = old.run_id AND expires_at >= $1)",
    },
    { table: "runs", age: "expires_at", before: traced },
    { table: "approvals", age: "expires_at", before: traced },
    { table: "kept_results", age: "expires_at", before: now },
    { table: "captures", age: "created_at", before: ago(captureDays(config) * 24) },
    { table: "connect_attempts", age: "expires_at", before: now },
    // A token goes with its grant: until then, a client may come back with one that has expired.
    { table: "oauth_records", age: "expires_at", before: now, where: "grant_id IS NULL" },
    { table: "oauth_grants", age: "expires_at", before: now },
    { table: "authorizations", age: "expires_at", before: now },
    { table: "messages", age: "created_at", before: ago(MESSAGE_LIFE_MS / HOUR_MS) },
    { table: "eval_reports", age: "created_at", before: traced },
    { table: "draft_jobs", age: "updated_at", before: traced, where: "status <> 'running'" },
    { table: "alerts", age: "resolved_at", before: traced },
    {
      table: "syncs",
      age: "finished_at",
      before: traced,
      where: `EXISTS (SELECT FROM syncs newer
                WHERE newer.source_name = old.source_name AND newer.started_at > old.started_at)`,
    },
    // However short the settings, an idempotency key and its answer last as long as promised.
    { table: "calls", age: "created_at", before: ago(Math.max(traceHours, KEY_HOURS)) },
    {
      table: "calls",
      age: "created_at",
      before: ago(Math.max(sealedHours, KEY_HOURS)),
      erase: "sealed_answer",
    },
    { table: "trace_events", age: "at", before: sealed, erase: "sealed_query" },
    { table: "runs", age: "created_at", before: sealed, erase: "sealed_inputs", where: ended },
    {
      table: "approvals",
      age: "created_at",
      before: sealed,
      erase: "sealed_arguments",
      where: ended,
    },
  ];
}

/** Each batch commits by itself and starts where the last ended, so no row is read twice. */
async function sweep(ctx: Platform, plan: Sweep, batchRows: number): Promise<number> {
  const { table, age, before, erase, where = "true" } = plan;
  const text = `
    WITH done AS (
      ${erase ? `UPDATE ${table} SET ${erase} = NULL` : `DELETE FROM ${table}`}
      WHERE ctid = ANY (ARRAY(
        SELECT ctid FROM ${table} old
        WHERE ${age} < $1 AND ${age} >= $2 AND ${erase ?? age} IS NOT NULL AND ${where}
        ORDER BY ${age} LIMIT $3))
      RETURNING ${age} AS age)
    SELECT count(*)::int AS count, max(age) AS reached FROM done`;
  let total = 0;
  for (let from = new Date(0); ; ) {
    const { rows } = await ctx.pool.query<{ count: number; reached: Date | null }>(text, [
      before,
      from,
      batchRows,
    ]);
    if (!rows[0]?.reached) return total;
    total += rows[0].count;
    from = rows[0].reached;
  }
}

/**
 * A run that is starting may be about to share a snapshot, so one goes only once runs have been
 * starting at a later revision for an hour.
 */
const DELETE_SNAPSHOTS = `
  DELETE FROM snapshots WHERE id = ANY (ARRAY(
    SELECT id FROM snapshots old
    WHERE NOT EXISTS (SELECT FROM runs WHERE snapshot_id = old.id)
      AND revision < (
        SELECT revision FROM runs JOIN snapshots ON snapshots.id = snapshot_id
        WHERE created_at < $1::timestamptz - interval '1 hour' ORDER BY created_at DESC LIMIT 1)
    LIMIT $2))`;

const DELETE_RATE_LIMITS = `
  DELETE FROM rate_limits WHERE ctid = ANY (ARRAY(
    SELECT ctid FROM rate_limits WHERE expire < extract(epoch FROM $1::timestamptz) * 1000 LIMIT $2))`;

/** From its start, and noting how far, so that a collector who fell behind can be told. */
const DELETE_LOGGED_CALLS = `
  WITH gone AS (
    DELETE FROM call_log WHERE position = ANY (ARRAY(
      SELECT position FROM call_log
      WHERE position < (extract(epoch FROM $1::timestamptz) * 1000000)::bigint
      ORDER BY position LIMIT $2))
    RETURNING position),
  noted AS (UPDATE call_log_mark SET removed = greatest(removed, (SELECT max(position) FROM gone)))
  SELECT FROM gone`;

/** Removes what has outlived the settings, in batches short enough to hold up no request. */
export async function applyRetention(
  ctx: Platform,
  { now = new Date(), batchRows = 5000 } = {},
): Promise<void> {
  let rows = 0;
  for (const plan of sweepsOf(ctx.config, now)) rows += await sweep(ctx, plan, batchRows);
  const loggedMs = ctx.config.TOOLCRIB_CALL_LOG_RETENTION_DAYS * 24 * HOUR_MS;
  const statements: [string, Date][] = [
    [DELETE_SNAPSHOTS, now],
    [DELETE_RATE_LIMITS, now],
    [DELETE_LOGGED_CALLS, new Date(now.getTime() - loggedMs)],
  ];
  for (const [statement, time] of statements) {
    for (let count = batchRows; count === batchRows; rows += count) {
      count = (await ctx.pool.query(statement, [time, batchRows])).rowCount ?? 0;
    }
  }
  if (rows > 0) ctx.log.info({ rows }, "retention removed or erased rows");
}
