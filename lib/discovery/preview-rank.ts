import { type Card, searchedCard } from "@/lib/catalog/card";
import { activeVersionOf, currentMirror } from "@/lib/catalog/mirror";
import type { Reaching } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import type { RequestContext } from "@/lib/platform/request";
import { enabledSlots } from "./active-slots";
import { withDrafts } from "./live/drafts";
import { rankTools, type ToolRanking } from "./rank-tools";

export interface Standing {
  /** From 1; null when the tool is further down than any search returns. */
  rank: number | null;
  /** If not, a search answers `no_relevant_tool`, whatever the rank. */
  isRelevant: boolean;
  leaders: { id: string; score: number }[];
}

export interface RankPreview {
  ranker: ToolRanking["ranker"];
  enabled: boolean;
  saved: Standing;
  draft: Standing;
}

const DEEPEST = 20;
const LEADERS = 5;

function standingOf(toolId: string, { candidates, isRelevant }: ToolRanking): Standing {
  const scores = candidates.map(({ version, score }) => ({ id: version.tool.id, score }));
  const rank = scores.findIndex(({ id }) => id === toolId) + 1;
  return { rank: rank || null, isRelevant, leaders: scores.slice(0, LEADERS) };
}

/** Where a request puts a tool among the enabled ones, with its saved card and with a draft. */
export async function previewRank(
  ctx: RequestContext & Reaching,
  toolId: string,
  { query, card }: { query: string; card?: Card | null },
): Promise<RankPreview> {
  const mirror = await currentMirror(ctx);
  const tool = mirror.tools.get(toolId);
  if (!tool) throw new Failure("not_found", `There is no tool ${toolId}.`);
  if (!activeVersionOf(tool)) {
    throw new Failure("conflict", "No search finds this tool until it has an active version.");
  }
  const asked = { query, limit: DEEPEST, slots: enabledSlots(ctx, mirror) };
  const saved = await rankTools(ctx, asked);
  const draft =
    card === undefined
      ? saved
      : await withDrafts(ctx, { [toolId]: searchedCard(card, tool.modelCard?.phrases) }, (drafts) =>
          rankTools(ctx, { ...asked, drafts }),
        );
  return {
    ranker: draft.ranker,
    enabled: tool.enabled,
    saved: standingOf(toolId, saved),
    draft: standingOf(toolId, draft),
  };
}
