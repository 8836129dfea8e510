import type { Run } from "@/lib/platform/generated/client";
import type { RequestContext } from "@/lib/platform/request";
import { claimedSubject } from "@/lib/runs/recall-request";
import { REPLAY_LIMITS, type Replay, type UserChange } from "./replay";
import type { View, ViewOf } from "./views";
import { withinTime } from "./within-time";

export interface ReplayedRun {
  row: Run;
  view: View;
}

const NAMED_TOOLS = 20;

/** Every kind of run is taken once before any is taken twice, so one busy user hides nobody. */
async function sampleRuns(ctx: RequestContext): Promise<{ rows: Run[]; complete: boolean }> {
  const picked = await ctx.db.$queryRaw<{ id: string }[]>`
    SELECT id FROM (
      SELECT * FROM runs WHERE kind = 'agent' ORDER BY created_at DESC
      LIMIT ${REPLAY_LIMITS.recentRuns}) AS recent
    ORDER BY row_number() OVER (
      PARTITION BY tenant_id, user_id, snapshot_id, environment, workflow, stage
      ORDER BY created_at DESC), created_at DESC
    LIMIT ${REPLAY_LIMITS.runs + 1}`;
  const ids = picked.slice(0, REPLAY_LIMITS.runs).map(({ id }) => id);
  const rows = await ctx.db.run.findMany({
    where: { id: { in: ids } },
    orderBy: { createdAt: "desc" },
  });
  return { rows, complete: ids.length === picked.length };
}

async function calledIn(ctx: RequestContext, runs: ReplayedRun[]): Promise<Map<string, string[]>> {
  const rows = await ctx.db.$queryRaw<{ runId: string; tools: string[] }[]>`
    SELECT run_id AS "runId", array_agg(DISTINCT tool_id) AS tools FROM trace_events
    WHERE run_id = ANY(${runs.map(({ row }) => row.id)}) AND stage = 'execute' GROUP BY run_id`;
  return new Map(rows.map(({ runId, tools }) => [runId, tools]));
}

function changeOf(newest: Run, runs: ReplayedRun[], called: Map<string, string[]>): UserChange {
  const views = [...new Set(runs.map(({ view }) => view))];
  const lostAndCalled = runs.flatMap(({ row, view }) =>
    (called.get(row.id) ?? []).filter((id) => view.lost.includes(id)),
  );
  const listed = (all: string[]): UserChange["lost"] => {
    const ids = [...new Set(all)];
    return { count: ids.length, ids: ids.slice(0, NAMED_TOOLS) };
  };
  return {
    tenantId: newest.tenantId,
    userId: newest.userId,
    runs: runs.length,
    runId: newest.id,
    gained: listed(views.flatMap((view) => view.gained)),
    lost: listed([...lostAndCalled, ...views.flatMap((view) => view.lost)]),
    lostAndCalled: listed(lostAndCalled).ids,
    contextExpired: runs.some(({ row }) => !row.sealedInputs),
  };
}

/** Those who lose a tool they used come first, then the others who lose any. */
function harmOf(runs: ReplayedRun[], called: Map<string, string[]>): number {
  const harms = runs.map(({ row, view }) =>
    called.get(row.id)?.some((id) => view.lost.includes(id)) ? 2 : Number(view.lost.length > 0),
  );
  return Math.max(...harms);
}

/** Who would gain or lose tools, if recent runs were started again. */
export async function replayRuns(
  ctx: RequestContext,
  viewOf: ViewOf,
): Promise<{ runs: ReplayedRun[]; report: Replay["runs"] }> {
  const sample = await sampleRuns(ctx);
  const runs: ReplayedRun[] = [];
  const inTime = await withinTime(sample.rows, async (row) => {
    const view = await viewOf(await claimedSubject(ctx, row), row.agent);
    if (view) runs.push({ row, view });
  });

  const changed = runs.filter(({ view }) => view.gained.length + view.lost.length > 0);
  const called = await calledIn(ctx, changed);
  const byUser = new Map<string, { newest: Run; own: ReplayedRun[] }>();
  for (const run of changed) {
    const key = JSON.stringify([run.row.tenantId, run.row.userId]);
    const user = byUser.get(key) ?? { newest: run.row, own: [] };
    user.own.push(run);
    byUser.set(key, user);
  }
  const users = Array.from(byUser.values(), (user) => ({
    ...user,
    harm: harmOf(user.own, called),
  }));
  const report = {
    replayed: runs.length,
    complete: sample.complete && inTime,
    contextExpired: runs.filter(({ row }) => !row.sealedInputs).length,
    changed: users.length,
    gaining: users.filter(({ own }) => own.some(({ view }) => view.gained.length > 0)).length,
    losing: users.filter(({ harm }) => harm > 0).length,
    users: users
      .sort((a, b) => b.harm - a.harm)
      .slice(0, REPLAY_LIMITS.rows)
      .map(({ newest, own }) => changeOf(newest, own, called)),
  };
  return { runs, report };
}
