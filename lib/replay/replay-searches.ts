import { searchRequestSchema } from "@/lib/discovery/search-request";
import type { RequestContext } from "@/lib/platform/request";
import { eventOf } from "@/lib/traces/read-events";
import { REPLAY_LIMITS, type Replay, type SearchChange } from "./replay";
import type { ReplayedRun } from "./replay-runs";
import { answersIn } from "./views";
import { withinTime } from "./within-time";

/** A new first tool matters more than a change further down. */
function byWeight(a: SearchChange, b: SearchChange): number {
  return Number(b.before[0] !== b.after[0]) - Number(a.before[0] !== a.after[0]);
}

/** The newest searches of the runs that the draft touches, asked again with and without it. */
export async function replaySearches(
  ctx: RequestContext,
  runs: ReplayedRun[],
): Promise<Replay["searches"]> {
  const touched = new Map(runs.flatMap((run) => (run.view.isTouched ? [[run.row.id, run]] : [])));
  const where = { runId: { in: [...touched.keys()] }, stage: "search" };
  const expired = await ctx.db.traceEvent.count({ where: { ...where, sealedQuery: null } });
  const events = await ctx.db.traceEvent.findMany({
    where: { ...where, sealedQuery: { not: null } },
    orderBy: { at: "desc" },
    take: REPLAY_LIMITS.searches + 1,
  });

  const changes: SearchChange[] = [];
  let replayed = 0;
  await withinTime(events.slice(0, REPLAY_LIMITS.searches), async (row) => {
    const { runId } = row;
    const { stage, requestId, at, query, detail } = eventOf(ctx, row, { withQueries: true });
    const run = touched.get(runId);
    if (!run || stage !== "search" || query === undefined) return;
    const limit = detail.lookUp ? 1 : detail.limit;
    const answers = await answersIn(ctx, run.view, searchRequestSchema.parse({ query, limit }));
    replayed++;
    if (answers.before.join() === answers.after.join()) return;
    const { tenantId, userId } = run.row;
    changes.push({ query, runId, requestId, at, tenantId, userId, ...answers });
  });
  return {
    replayed,
    complete: replayed === events.length,
    expired,
    changed: changes.length,
    items: changes.sort(byWeight).slice(0, REPLAY_LIMITS.rows),
  };
}
