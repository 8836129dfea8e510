import { currentMirror, type Mirror } from "@/lib/catalog/mirror";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { flushTraces } from "@/lib/traces/buffer";
import { readSightings } from "./sightings";

const DAY_MS = 86_400_000;
const BATCH_EVENTS = 5000;
/** Ids are drawn before their batch commits, so the newest events are read again next time. */
const SETTLE_MS = 10_000;

/** Searches before this have lost their text, or are about to. */
export function oldestShown(ctx: Platform): Date {
  const { TOOLCRIB_SEALED_RETENTION_DAYS: text, TOOLCRIB_TRACE_RETENTION_DAYS: trace } = ctx.config;
  return new Date(Date.now() - Math.min(text, trace) * DAY_MS);
}

interface Batch {
  events: number;
  lastId: bigint | null;
  settledId: bigint | null;
  runIds: string[] | null;
}

/**
 * Reads the events that follow `afterId`, or the mark if that is further, and works out afresh each
 * run that they belong to, so reading an event twice does no harm. Returns where to go on from.
 */
function readBatch(ctx: Platform, mirror: Mirror, afterId: bigint): Promise<bigint | undefined> {
  const since = oldestShown(ctx);
  return ctx.transaction(async (db) => {
    // The update holds the row, so no two nodes rewrite a run at once.
    const { readId } = await db.inboxMark.update({ where: { id: 1 }, data: { id: 1 } });
    const [batch] = await db.$queryRaw<[Batch]>`
      SELECT count(*)::int AS events, max(id) AS "lastId",
        max(id) FILTER (WHERE at + duration_ms * interval '1 millisecond'
          < ${new Date(Date.now() - SETTLE_MS)}) AS "settledId",
        array_agg(DISTINCT run_id) FILTER (WHERE at > ${since}
          AND stage IN ('search', 'select', 'execute')) AS "runIds"
      FROM (SELECT id, run_id, at, duration_ms, stage FROM trace_events
        WHERE id > ${afterId > readId ? afterId : readId} ORDER BY id LIMIT ${BATCH_EVENTS}) AS next`;
    if (batch.runIds) {
      const sightings = await readSightings(ctx, mirror, batch.runIds, since);
      await db.$executeRaw`DELETE FROM inbox_sightings WHERE run_id = ANY(${batch.runIds})`;
      await db.$executeRaw`
        INSERT INTO inbox_sightings SELECT *
        FROM json_populate_recordset(null::inbox_sightings, ${JSON.stringify(sightings)}::json)`;
    }
    if (batch.settledId) {
      await db.inboxMark.update({ where: { id: 1 }, data: { readId: batch.settledId } });
    }
    return batch.events === BATCH_EVENTS && batch.lastId ? batch.lastId : undefined;
  });
}

/** Brings the inbox up to date with the traces, for about `forMs` at most. True if it got there. */
export async function fillInbox(ctx: Platform, forMs: number): Promise<boolean> {
  const deadline = Date.now() + forMs;
  await flushTraces(ctx);
  const mirror = await currentMirror(await beginRequest(ctx));
  await ctx.db.inboxMark.createMany({ data: [{}], skipDuplicates: true });
  let next: bigint | undefined = 0n;
  do next = await readBatch(ctx, mirror, next);
  while (next !== undefined && Date.now() < deadline);
  return next === undefined;
}

/** The job that runs each minute, so that opening the inbox has little left to read. */
export async function tendInbox(ctx: Platform): Promise<void> {
  const expired = { lte: oldestShown(ctx) };
  await ctx.db.inboxSighting.deleteMany({ where: { at: expired } });
  await ctx.db.inboxDecision.deleteMany({ where: { until: expired } });
  await fillInbox(ctx, 20_000);
}
