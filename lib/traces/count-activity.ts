import { Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { BAND_RATIO, HOUR_GRAIN, MINUTES_GRAIN, RANGES } from "./activity";
import type { Detail, FittingDetail, StageOutcome } from "./event";

/** Ids are drawn before their batch commits, so a lower id can appear this long after a higher. */
const SETTLE_MS = 30_000;
const TOKENS: keyof Detail<"search"> = "tokens";
const WHOLE: keyof FittingDetail = "resultTokens";
const SENT: keyof FittingDetail = "sentTokens";
const SHORTENED: keyof FittingDetail = "shortened";
const READ: StageOutcome<"authorize"> = "result_read";

/** Sums the events of agents' runs that `where` picks, in the columns of `activity_counts`. */
export function summedEvents(seconds: number, where: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    SELECT date_bin(make_interval(secs => ${seconds}::int), e.at, 'epoch') AS start,
      e.stage, e.outcome, e.failed,
      CASE WHEN e.stage IN ('search', 'execute')
        THEN round(ln(greatest(e.duration_ms, 0.01)) / ln(${BAND_RATIO}::float8))::int ELSE 0
      END AS band,
      count(*)::float8 AS events,
      sum(CASE WHEN e.stage = 'snapshot' AND NOT e.failed THEN r.eligible_tokens ELSE 0
      END)::float8 AS tokens_in_all,
      sum(CASE WHEN e.stage = 'snapshot' AND NOT e.failed THEN r.upfront_tokens
        WHEN e.stage = 'search' THEN coalesce((e.detail->>${TOKENS}::text)::int, 0) ELSE 0
      END)::float8 AS tokens_sent
    FROM trace_events e JOIN runs r ON r.id = e.run_id AND r.kind = 'agent'
    WHERE ${where}
    GROUP BY 1, 2, 3, 4, 5`;
}

/**
 * Likewise for `result_counts`. A read adds to what was sent of a result, and is not another one.
 * Earlier releases did not measure results, so theirs are left out.
 */
export function summedResults(seconds: number, where: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    SELECT start, tool_id, count(*) FILTER (WHERE NOT is_read)::float8 AS results,
      count(*) FILTER (WHERE NOT is_read AND shortened)::float8 AS shortened,
      coalesce(sum(whole) FILTER (WHERE NOT is_read), 0) AS tokens_whole,
      sum(coalesce(sent, whole)) AS tokens_sent
    FROM (
      SELECT date_bin(make_interval(secs => ${seconds}::int), e.at, 'epoch') AS start, e.tool_id,
        e.outcome = ${READ} AS is_read, (e.detail->>${SHORTENED}::text)::boolean AS shortened,
        (e.detail->>${WHOLE}::text)::float8 AS whole, (e.detail->>${SENT}::text)::float8 AS sent
      FROM trace_events e JOIN runs r ON r.id = e.run_id AND r.kind = 'agent'
      WHERE ${where} AND e.stage IN ('authorize', 'execute') AND e.tool_id IS NOT NULL
        AND (e.stage = 'execute' OR NOT e.failed)
    ) AS measured
    WHERE coalesce(sent, whole) IS NOT NULL
    GROUP BY 1, 2`;
}

/**
 * Adds the events that have settled since the last time to `activity_counts` and `result_counts`.
 * It only makes reading quick: what it has not reached is summed on each read.
 */
export async function countActivity(ctx: Platform, now = new Date()): Promise<void> {
  await ctx.transaction(async (db) => {
    await db.activityMark.createMany({ data: [{}], skipDuplicates: true });
    // The update holds the row, so no two nodes count the same events.
    const mark = await db.activityMark.update({ where: { id: 1 }, data: { id: 1 } });
    if (mark.seenId > mark.countedId && now.getTime() - mark.seenAt.getTime() < SETTLE_MS) return;

    const settled = Prisma.sql`e.id > ${mark.countedId} AND e.id <= ${mark.seenId}`;
    for (const grain of [MINUTES_GRAIN, HOUR_GRAIN]) {
      const spans = Object.values(RANGES).filter((range) => range.grain === grain);
      const keptSeconds = Math.max(...spans.map(({ points, seconds }) => points * seconds));
      const oldest = new Date(now.getTime() - keptSeconds * 1000);
      const uncounted = Prisma.sql`${settled} AND e.at >= ${oldest}`;
      await db.$executeRaw`
        INSERT INTO activity_counts AS kept
          (seconds, start, stage, outcome, failed, band, events, tokens_in_all, tokens_sent)
        SELECT ${grain}::int, *
        FROM (${summedEvents(grain, uncounted)}) AS summed
        ON CONFLICT (seconds, start, stage, outcome, failed, band) DO UPDATE SET
          events = kept.events + excluded.events,
          tokens_in_all = kept.tokens_in_all + excluded.tokens_in_all,
          tokens_sent = kept.tokens_sent + excluded.tokens_sent`;
      await db.$executeRaw`
        INSERT INTO result_counts AS kept
          (seconds, start, tool_id, results, shortened, tokens_whole, tokens_sent)
        SELECT ${grain}::int, * FROM (${summedResults(grain, uncounted)}) AS summed
        ON CONFLICT (seconds, start, tool_id) DO UPDATE SET
          results = kept.results + excluded.results,
          shortened = kept.shortened + excluded.shortened,
          tokens_whole = kept.tokens_whole + excluded.tokens_whole,
          tokens_sent = kept.tokens_sent + excluded.tokens_sent`;
      const tooOld = { where: { seconds: grain, start: { lt: oldest } } };
      await db.activityCount.deleteMany(tooOld);
      await db.resultCount.deleteMany(tooOld);
    }

    const { _max: newest } = await db.traceEvent.aggregate({ _max: { id: true } });
    const seenId = newest.id && newest.id > mark.seenId ? newest.id : mark.seenId;
    await db.activityMark.update({
      where: { id: 1 },
      data: { countedId: mark.seenId, seenId, seenAt: now },
    });
  });
}
