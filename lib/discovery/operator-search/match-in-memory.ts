import type { Mirror, ToolRecord } from "@/lib/catalog/mirror";
import { type Reaching, reachesSource } from "@/lib/identity/reach";
import { byId } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { activeSlots } from "../active-slots";
import { rankTools } from "../rank-tools";
import { discoveryState } from "../state";
import { byFacet, type Matches, narrowingOf, type Slice, VALUES_OF } from "./facets";
import { FACETS, type ToolFilter } from "./tool-search";

const MOST_RANKED = 50;
/** The ranker orders every near miss; a listing keeps those within this share of the best score. */
const CLOSE_ENOUGH = 0.6;

/** Tools are never removed from the mirror, so its size tells when to sort again. */
function sortedTools(ctx: RequestContext & Reaching, mirror: Mirror): ToolRecord[] {
  const state = discoveryState(ctx);
  if (state.sortedTools.length !== mirror.tools.size)
    state.sortedTools = [...mirror.tools.values()].sort(byId);
  if (!ctx.reach.sources) return state.sortedTools;
  return state.sortedTools.filter(({ source }) => reachesSource(ctx.reach, source.name));
}

/** The ranker knows only active tools and whole words, so ids that hold the text are added. */
async function toolsFor(
  ctx: RequestContext & Reaching,
  mirror: Mirror,
  text: string,
): Promise<ToolRecord[]> {
  const words = text.toLowerCase().split(/\s+/);
  const named = sortedTools(ctx, mirror).filter(({ id }) => {
    const lowered = id.toLowerCase();
    return words.every((word) => lowered.includes(word));
  });
  const asked = { query: text, limit: MOST_RANKED, slots: activeSlots(ctx, mirror) };
  const { candidates, isRelevant } = await rankTools(ctx, asked);
  const least = (candidates[0]?.score ?? 0) * CLOSE_ENOUGH;
  const ranked = isRelevant ? candidates.filter(({ score }) => score >= least) : [];
  return [...new Set([...ranked.map(({ version }) => version.tool), ...named])];
}

/** Without text, every tool in reach by id. */
export async function matchInMemory(
  ctx: RequestContext & Reaching,
  mirror: Mirror,
  filter: ToolFilter,
  { offset, limit }: Slice,
): Promise<Matches> {
  const narrowing = narrowingOf(filter);
  const counts = byFacet(() => new Map<string, number>());
  const passing: ToolRecord[] = [];
  for (const tool of filter.q ? await toolsFor(ctx, mirror, filter.q) : sortedTools(ctx, mirror)) {
    const failed = narrowing
      .filter(([facet, values]) => !VALUES_OF[facet](tool).some((one) => values.includes(one)))
      .map(([facet]) => facet);
    if (failed.length > 1) continue;
    if (failed.length === 0) passing.push(tool);
    // A facet is counted without its own filter, so that its other values stay in view.
    for (const facet of failed.length === 0 ? FACETS : failed) {
      for (const value of VALUES_OF[facet](tool)) {
        counts[facet].set(value, (counts[facet].get(value) ?? 0) + 1);
      }
    }
  }
  return { tools: passing.slice(offset, offset + limit), total: passing.length, counts };
}
