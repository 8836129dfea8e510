import { type Reaching, reachesSource } from "@/lib/identity/reach";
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

/**
 * Adds the calls since the last time to `call_counts`. Each range has sums of its own step, so it is
 * read from 30 rows a tool at most. What this has not reached is summed on each read.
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
        INSERT INTO call_counts AS kept (seconds, start, tool_id, calls, errors, refusals, bands)
        SELECT ${seconds}::int, * FROM (${summedCalls(seconds, laterOf(counted, since), head)}) AS summed
        ON CONFLICT (seconds, start, tool_id) DO UPDATE SET
          calls = kept.calls + excluded.calls,
          errors = kept.errors + excluded.errors,
          refusals = kept.refusals + excluded.refusals,
          bands = kept.bands || coalesce((
            SELECT jsonb_object_agg(key, value::float8 + coalesce((kept.bands->key)::float8, 0))
            FROM jsonb_each(excluded.bands)), '{}')`;
      await db.callCount.deleteMany({ where: { seconds, start: { lt: since } } });
    }
    if (head > counted) await db.callLogMark.update({ where: { id: 1 }, data: { counted: head } });
  });
}

type Summed = Omit<ToolCalls["items"][number], "latencyMs"> & {
  total: number;
  bands: Record<string, number>[];
};

function latencyIn(steps: Summed["bands"]): ToolCalls["items"][number]["latencyMs"] {
  const summed = new Map<string, number>();
  for (const step of steps) {
    for (const band in step) summed.set(band, (summed.get(band) ?? 0) + (step[band] ?? 0));
  }
  return latencyOf([...summed].map(([band, events]) => ({ band: Number(band), events })));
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
  const sources = (source === undefined ? ctx.reach.sources : [source])?.filter((one) =>
    reachesSource(ctx.reach, one),
  );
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
      SELECT "toolId", calls, errors, refusals, total, to_jsonb(bands) AS bands FROM (
        SELECT tool_id AS "toolId", sum(calls) AS calls, sum(errors) AS errors,
          sum(refusals) AS refusals, count(*) OVER ()::int AS total, array_agg(bands) AS bands
        FROM (
          SELECT start, tool_id, calls, errors, refusals, bands
          FROM call_counts WHERE seconds = ${seconds} AND start >= ${since}
          UNION ALL
          ${uncounted}
        ) AS counts
        WHERE ${wanted} GROUP BY 1 ORDER BY ${first} LIMIT ${limit}
      ) AS tools ORDER BY ${first}`;
  });
  return {
    since: since.toISOString(),
    total: rows[0]?.total ?? 0,
    items: rows.map(({ total: _, bands, ...sums }) => ({ ...sums, latencyMs: latencyIn(bands) })),
  };
}
