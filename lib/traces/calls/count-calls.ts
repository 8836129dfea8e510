import { type Reaching, sourcesListed } from "@/lib/identity/reach";
import { positionAt } from "@/lib/platform/follow";
import { Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { BAND_RATIO, latencyOf, RANGES, startOfRange } from "../activity";
import { flushTraces } from "../buffer";
import type { ToolCalls, ToolCallsQuery } from "./call-entry";
import { FAILED_OUTCOMES } from "./outcomes";

/** Sums the catalog's tools' calls between two positions, in the columns of `call_counts`. */
function summedCalls(seconds: number, after: bigint, through: bigint): Prisma.Sql {
  return Prisma.sql`
    SELECT start, tool AS tool_id, sum(calls)::float8 AS calls, sum(errors)::float8 AS errors,
      sum(refusals)::float8 AS refusals,
      coalesce(jsonb_object_agg(band, calls) FILTER (WHERE band IS NOT NULL), '{}') AS bands
    FROM (
      SELECT to_timestamp(position / 1000000 / ${seconds}::int * ${seconds}::int) AS start, tool,
        CASE WHEN stage = 'execute' AND duration_ms IS NOT NULL
          THEN round(ln(greatest(duration_ms, 0.01)) / ln(${BAND_RATIO}::float8))::int END AS band,
        count(*) AS calls,
        count(*) FILTER (WHERE failed AND stage = 'execute') AS errors,
        count(*) FILTER (WHERE failed AND stage <> 'execute') AS refusals
      FROM call_log, LATERAL (SELECT outcome = ANY (${FAILED_OUTCOMES}::text[])) AS it (failed)
      WHERE position > ${after} AND position <= ${through} AND source IS NOT NULL
      GROUP BY 1, 2, 3
    ) AS banded
    GROUP BY 1, 2`;
}

async function headOf(db: Platform["db"]): Promise<bigint> {
  const [row] = await db.$queryRaw<{ head: bigint | null }[]>`
    SELECT max(position) AS head FROM call_log`;
  return row?.head ?? 0n;
}

function laterOf(counted: bigint, since: Date): bigint {
  return counted < positionAt(since) ? positionAt(since) - 1n : counted;
}

const SUMS = Prisma.sql`sum(calls) AS calls, sum(errors) AS errors, sum(refusals) AS refusals,
  sum_bands(bands) AS bands`;
const ADDED = Prisma.sql`calls = kept.calls + excluded.calls, errors = kept.errors + excluded.errors,
  refusals = kept.refusals + excluded.refusals, bands = add_bands(kept.bands, excluded.bands)`;
const NEGATED = Prisma.sql`tool_id, -calls, -errors, -refusals, negated_bands(bands)`;

/**
 * Adds the calls since the last time to each range's steps and totals, and takes off the steps that
 * have left the range. It only makes reading quick: a read does for itself what this has not yet.
 */
export async function countCalls(ctx: Platform, now = new Date()): Promise<void> {
  await ctx.transaction(async (db) => {
    // The update holds the row, so no two nodes count the same calls.
    const { counted } = await db.callLogMark.update({ where: { id: 1 }, data: { id: 1 } });
    const head = await headOf(db);
    for (const range of Object.values(RANGES)) {
      const { seconds } = range;
      const since = startOfRange(range, now);
      await db.$executeRaw`
        WITH added AS (${summedCalls(seconds, laterOf(counted, since), head)}),
        steps AS (
          INSERT INTO call_counts AS kept (seconds, start, tool_id, calls, errors, refusals, bands)
          SELECT ${seconds}::int, * FROM added
          ON CONFLICT (seconds, start, tool_id) DO UPDATE SET ${ADDED}),
        gone AS (DELETE FROM call_counts WHERE seconds = ${seconds} AND start < ${since} RETURNING *)
        INSERT INTO call_totals AS kept (seconds, tool_id, calls, errors, refusals, bands)
        SELECT ${seconds}::int, tool_id, ${SUMS} FROM (
          SELECT tool_id, calls, errors, refusals, bands FROM added
          UNION ALL SELECT ${NEGATED} FROM gone
        ) AS changes GROUP BY tool_id
        ON CONFLICT (seconds, tool_id) DO UPDATE SET ${ADDED}`;
    }
    await db.callTotal.deleteMany({ where: { calls: 0 } });
    if (head > counted) await db.callLogMark.update({ where: { id: 1 }, data: { counted: head } });
  });
}

type Summed = Omit<ToolCalls["items"][number], "latencyMs"> & {
  total: number;
  bands: Record<string, number>;
};

function latencyIn(bands: Summed["bands"]): ToolCalls["items"][number]["latencyMs"] {
  const counts = Object.entries(bands).map(([band, events]) => ({ band: Number(band), events }));
  return latencyOf(counts.filter(({ events }) => events > 0));
}

/** Each tool's calls, errors and latency over a range, up to the newest row of the log. */
export async function readToolCalls(
  ctx: Platform & Reaching,
  { range, tool, source, sort, limit }: ToolCallsQuery,
  now = new Date(),
): Promise<ToolCalls> {
  await flushTraces(ctx);
  const { seconds } = RANGES[range];
  const since = startOfRange(RANGES[range], now);
  const sources = sourcesListed(ctx.reach, source);
  const wanted = Prisma.sql`
    ${tool === undefined ? Prisma.sql`true` : Prisma.sql`tool_id = ${tool}`}
    ${sources ? Prisma.sql`AND split_part(tool_id, '.', 1) = ANY (${sources}::text[])` : Prisma.empty}`;
  const first = Prisma.raw(`${sort} DESC, calls DESC, "toolId"`);

  const rows = await ctx.transaction(async (db) => {
    // The mark and the sums must be of one moment, or calls would be missed or counted twice.
    await db.$executeRaw`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`;
    const { counted } = await db.callLogMark.findFirstOrThrow();
    const uncounted = summedCalls(seconds, laterOf(counted, since), await headOf(db));
    return db.$queryRaw<Summed[]>`
      SELECT tool_id AS "toolId", ${SUMS}, count(*) OVER ()::int AS total
      FROM (
        SELECT tool_id, calls, errors, refusals, bands FROM call_totals WHERE seconds = ${seconds}
        UNION ALL
        SELECT ${NEGATED} FROM call_counts WHERE seconds = ${seconds} AND start < ${since}
        UNION ALL
        SELECT tool_id, calls, errors, refusals, bands FROM (${uncounted}) AS uncounted
      ) AS counts
      WHERE ${wanted} GROUP BY 1 HAVING sum(calls) > 0 ORDER BY ${first} LIMIT ${limit}`;
  });
  return {
    since: since.toISOString(),
    total: rows[0]?.total ?? 0,
    items: rows.map(({ total: _, bands, ...sums }) => ({ ...sums, latencyMs: latencyIn(bands) })),
  };
}
