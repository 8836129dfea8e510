import { Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import {
  type Activity,
  type Count,
  figuresOf,
  RANGES,
  type Range,
  type ResultCost,
  startOfRange,
} from "./activity";
import { summedEvents, summedResults } from "./count-activity";

const COSTLIEST_TOOLS = 10;

/** What agents' runs did over the range, up to the newest stored event. */
export async function readActivity(
  ctx: Platform,
  range: Range,
  now = new Date(),
): Promise<Activity> {
  const { points, seconds, grain } = RANGES[range];
  const stepMs = seconds * 1000;
  const from = startOfRange(RANGES[range], now);

  const { counts, costliestResults } = await ctx.transaction(async (db) => {
    // The mark and the sums must be of one moment, or events would be missed or counted twice.
    await db.$executeRaw`SET TRANSACTION ISOLATION LEVEL REPEATABLE READ`;
    const countedId = (await db.activityMark.findFirst())?.countedId ?? 0n;
    const uncounted = Prisma.sql`e.id > ${countedId} AND e.at >= ${from}`;
    const counts = await db.$queryRaw<(Count & { start: Date })[]>`
      SELECT date_bin(make_interval(secs => ${seconds}::int), start, 'epoch') AS start,
        stage, outcome, failed, band, sum(events) AS events,
        sum(tokens_in_all) AS "tokensInAll", sum(tokens_sent) AS "tokensSent"
      FROM (
        SELECT start, stage, outcome, failed, band, events, tokens_in_all, tokens_sent
        FROM activity_counts WHERE seconds = ${grain} AND start >= ${from}
        UNION ALL
        ${summedEvents(grain, uncounted)}
      ) AS counts
      GROUP BY 1, 2, 3, 4, 5`;
    const costliestResults = await db.$queryRaw<ResultCost[]>`
      SELECT tool_id AS "toolId", sum(results) AS results, sum(shortened) AS shortened,
        sum(tokens_whole) AS "tokensWhole", sum(tokens_sent) AS "tokensSent"
      FROM (
        SELECT start, tool_id, results, shortened, tokens_whole, tokens_sent
        FROM result_counts WHERE seconds = ${grain} AND start >= ${from}
        UNION ALL
        ${summedResults(grain, uncounted)}
      ) AS counts
      GROUP BY 1 ORDER BY "tokensSent" DESC, 1 LIMIT ${COSTLIEST_TOOLS}`;
    return { counts, costliestResults };
  });

  return {
    stepSeconds: seconds,
    total: figuresOf(counts),
    points: Array.from({ length: points }, (_, step) => {
      const start = from.getTime() + step * stepMs;
      const inStep = counts.filter((count) => count.start.getTime() === start);
      return { start: new Date(start).toISOString(), ...figuresOf(inStep) };
    }),
    costliestResults,
  };
}
