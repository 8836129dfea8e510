import { currentMirror } from "@/lib/catalog/mirror";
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
 * since changes saved after it would then be laid at the draft's door.
 */
export async function replayDraft(ctx: RequestContext, draft: Draft): Promise<Replay> {
  const viewOf = viewsOf(ctx, draftedCatalog(await currentMirror(ctx), draft));
  await flushTraces(ctx);
  const { runs, report } = await replayRuns(ctx, viewOf);
  return {
    runs: report,
    searches: await replaySearches(ctx, runs),
    cases: await replayCases(ctx, viewOf),
  };
}
