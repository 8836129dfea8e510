import { currentMirror, versionsIn } from "@/lib/catalog/mirror";
import { slotSetOf } from "@/lib/catalog/slot-set";
import { loggable } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { explainTool } from "@/lib/runs/explain-tool";
import type { Explanation } from "@/lib/runs/explanation";
import { getRun } from "@/lib/runs/run-store";
import { membershipOf } from "@/lib/runs/snapshot";
import { rankTools } from "./rank-tools";

const DEEPEST_RANK = 50;

/**
 * A trace keeps only the tools that a search returned. For one that fell short, this ranks the same
 * query again among the run's snapshot, which also shows whether a mended card has helped.
 */
export async function explainOffer(
  ctx: RequestContext,
  runId: string,
  asked: { tool: string; request?: string },
): Promise<Explanation> {
  const explanation = await explainTool(ctx, runId, asked);
  const mirror = await currentMirror(ctx);
  const { eligible, unranked } = await membershipOf(
    ctx,
    mirror,
    (await getRun(ctx, runId)).snapshot,
  );
  const discoverable = versionsIn(mirror, eligible).filter((one) => !unranked.has(one));
  const slots = slotSetOf(discoverable, mirror);
  for (const search of explanation.searches) {
    if (!search.query || !["below_cut", "nothing_relevant"].includes(search.fate)) continue;
    const ranking = await rankTools(ctx, { slots, query: search.query, limit: DEEPEST_RANK }).catch(
      (error: unknown) => ctx.log.warn(loggable(error), "a past search could not be ranked again"),
    );
    // What happened then is known without a ranker, and is most wanted when search is broken.
    if (!ranking) break;
    const at = ranking.candidates.findIndex(({ version }) => version.tool.id === explanation.id);
    search.rankToday = ranking.isRelevant && at >= 0 ? at + 1 : null;
  }
  return explanation;
}
