import { currentMirror } from "@/lib/catalog/mirror";
import { type DraftCards, withDrafts } from "@/lib/discovery/live/drafts";
import type { RequestContext } from "@/lib/platform/request";
import { flushTraces } from "@/lib/traces/buffer";
import { draftedCatalog } from "./drafted-catalog";
import type { Draft, Replay } from "./replay";
import { replayCases } from "./replay-cases";
import { replayRuns } from "./replay-runs";
import { replaySearches } from "./replay-searches";
import { viewsOf } from "./views";

/**
 * Compares today's catalog with and without a draft. What a run really got is not the baseline,
 * since changes saved after it would then be laid at the draft's door. `searched` holds further
 * cards, as search would read them.
 */
export async function replayDraft(
  ctx: RequestContext,
  draft: Draft,
  searched: DraftCards = {},
): Promise<Replay> {
  const drafted = draftedCatalog(await currentMirror(ctx), draft);
  Object.assign(drafted.cards, searched);
  await flushTraces(ctx);
  return withDrafts(ctx, drafted.cards, async (drafts) => {
    const viewOf = viewsOf(ctx, drafted, drafts);
    const { runs, report } = await replayRuns(ctx, viewOf);
    return {
      runs: report,
      searches: await replaySearches(ctx, runs),
      cases: await replayCases(ctx, viewOf),
    };
  });
}
