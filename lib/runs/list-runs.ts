import type { Reaching } from "@/lib/identity/reach";
import { Failure, STAGES } from "@/lib/platform/errors";
import { Prisma } from "@/lib/platform/generated/client";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { flushTraces } from "@/lib/traces/buffer";
import type { Detail, StageOutcome } from "@/lib/traces/event";
import type { RunSummary, RunsQuery } from "./run-listing";

const { sql } = Prisma;

/** Counting every match would cost more than the page, and grow with the table. */
const MOST_COUNTED = 1000;
const FEW_EVENTS = 1000;
const FOUND_NOTHING: StageOutcome<"search"> = "no_relevant_tool";
const ASKED: StageOutcome<"authorize"> = "approval_required";
const APPROVAL_ID: keyof Detail<"authorize"> = "approvalId";
const UNAVAILABLE: keyof Detail<"search"> = "unavailable";
const ATTEMPTED: keyof Detail<"identify"> = "attempted";

type Row = Omit<RunSummary, "createdAt"> & { createdAt: Date; asked: unknown };

/**
 * The planner takes `failed` and `stage` for independent, and would walk every run in search of a
 * failure that is rare. So when few events match, their runs are named outright.
 */
async function withEvent(ctx: Platform, condition: Prisma.Sql): Promise<Prisma.Sql> {
  const few = sql`SELECT run_id FROM trace_events e WHERE ${condition} LIMIT ${FEW_EVENTS}`;
  const { rows } = await ctx.pool.query<{ run_id: string }>(few.text, few.values);
  return rows.length < FEW_EVENTS
    ? sql`r.id = ANY(${rows.map((row) => row.run_id)}::text[])`
    : sql`EXISTS (SELECT FROM trace_events e WHERE e.run_id = r.id AND ${condition})`;
}

/** To a caller with a limit, a run's events are those that name one of their tools. */
function ofSources({ reach: { sources } }: Reaching): Prisma.Sql[] {
  return sources ? [sql`split_part(e.tool_id, '.', 1) = ANY(${sources}::text[])`] : [];
}

async function filterOf(ctx: Platform & Reaching, query: RunsQuery): Promise<Prisma.Sql> {
  const { tenant, user, agent, tool, stage, kind } = query;
  const conditions = [kind ? sql`r.kind = ${kind}::"RunKind"` : sql`r.kind <> 'eval'`];
  if (tenant) conditions.push(sql`r.tenant_id = ${tenant}`);
  if (user) conditions.push(sql`r.user_id = ${user}`);
  if (agent) conditions.push(sql`r.agent = ${agent}`);
  // With both a tool and a stage, it is that tool's call that failed there.
  const ofEvent = [
    ...ofSources(ctx),
    ...(tool ? [sql`e.tool_id = ${tool}`] : []),
    ...(stage ? [stage === "any" ? sql`e.failed` : sql`e.failed AND e.stage = ${stage}`] : []),
  ];
  if (ofEvent.length > 0) conditions.push(await withEvent(ctx, Prisma.join(ofEvent, " AND ")));
  return Prisma.join(conditions, " AND ");
}

function olderThan(cursor: string | undefined): Prisma.Sql {
  const position = decodeCursor(cursor);
  if (position === undefined) return Prisma.empty;
  const [, ms, id] = /^(\d{1,14}) (.+)$/.exec(position) ?? [];
  if (!id) throw new Failure("invalid_request", "cursor: is not one that this listing gave.");
  return sql`AND (r.created_at, r.id) < (${new Date(Number(ms))}, ${id})`;
}

function attempted(kind: Detail<"identify">["attempted"]): Prisma.Sql {
  return sql`e.stage = 'identify' AND e.detail->>${ATTEMPTED}::text = ${kind}`;
}

/** Counts requests by their first events, as `kindBegunBy` tells them. */
function pageQuery(ctx: Reaching, filter: Prisma.Sql, query: PageQuery): Prisma.Sql {
  const counted = Prisma.join([sql`e.run_id = r.id`, ...ofSources(ctx)], " AND ");
  return sql`
    SELECT r.id, r.kind, r.tenant_id AS "tenantId", r.user_id AS "userId", r.agent, r.workflow,
      r.eligible_count AS "eligibleCount", r.created_at AS "createdAt", counts.*,
      ARRAY(
        SELECT DISTINCT CASE WHEN a.status <> 'denied' AND a.expires_at <= now() THEN 'expired'
          ELSE a.status::text END
        FROM approvals a WHERE a.id = ANY(counts.asked) AND a.status <> 'used'
      ) AS "unusedApprovals"
    FROM (
      SELECT * FROM runs r WHERE ${filter} ${olderThan(query.cursor)}
      ORDER BY r.created_at DESC, r.id DESC LIMIT ${query.limit + 1}
    ) r, LATERAL (
      SELECT count(*) FILTER (WHERE e.stage = 'search' OR ${attempted("search")})::int AS searches,
        count(*) FILTER (WHERE e.outcome = ${FOUND_NOTHING})::int AS "emptySearches",
        count(*) FILTER (WHERE e.outcome = ${FOUND_NOTHING} AND e.detail->${UNAVAILABLE}::text IS NOT NULL
          )::int AS "outageSearches",
        count(*) FILTER (WHERE e.stage = 'select' OR e.stage = 'hydrate' AND e.tool_id IS NOT NULL
          OR ${attempted("call")})::int AS calls,
        count(*) FILTER (WHERE e.failed)::int AS refusals,
        coalesce(array_agg(DISTINCT e.stage) FILTER (WHERE e.failed), '{}') AS "failingStages",
        array_agg(e.detail->>${APPROVAL_ID}::text) FILTER (WHERE e.outcome = ${ASKED}) AS asked
      FROM trace_events e WHERE ${counted}
    ) counts
    ORDER BY r.created_at DESC, r.id DESC`;
}

function countQuery(filter: Prisma.Sql): Prisma.Sql {
  return sql`SELECT count(*)::int AS total
    FROM (SELECT FROM runs r WHERE ${filter} LIMIT ${MOST_COUNTED}) matches`;
}

/** Newest first. */
export async function listRuns(
  ctx: Platform & Reaching,
  query: RunsQuery,
): Promise<Page<RunSummary> & { totalIsExact: boolean }> {
  await flushTraces(ctx);
  const filter = await filterOf(ctx, query);
  const [rows, total] = [pageQuery(ctx, filter, query), countQuery(filter)];
  const [page, count] = await Promise.all([
    ctx.pool.query<Row>(rows.text, rows.values),
    ctx.pool.query<{ total: number }>(total.text, total.values),
  ]);
  const runs = page.rows.map(({ asked: _, ...row }) => ({
    ...row,
    eligibleCount: ctx.reach.sources ? undefined : row.eligibleCount,
    createdAt: row.createdAt.toISOString(),
    failingStages: STAGES.filter((stage) => row.failingStages.includes(stage)),
  }));
  const positionOf = (run: RunSummary): string => `${Date.parse(run.createdAt)} ${run.id}`;
  const counted = count.rows[0]?.total ?? 0;
  return {
    ...pageOf(runs, query.limit, counted, positionOf),
    totalIsExact: counted < MOST_COUNTED,
  };
}
