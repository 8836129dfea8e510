import { mayAsk } from "@/lib/access/policies-on";
import { isWritten } from "@/lib/catalog/card";
import { currentMirror, shownVersionOf, type ToolRecord } from "@/lib/catalog/mirror";
import type { Reaching } from "@/lib/identity/reach";
import { Failure, loggable } from "@/lib/platform/errors";
import type { PageQuery } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { connect, isMeilisearchError } from "./connection";
import { byFacet, type Matches, type Slice, statusesOf } from "./facets";
import { indexState } from "./index-state";
import { matchInIndex } from "./match-in-index";
import { matchInMemory } from "./match-in-memory";
import { readOpenings } from "./openings";
import type { FoundTool, IndexState, Matching, ToolFilter, ToolSearch } from "./tool-search";
import { updateIndex } from "./update-index";

const MOST_FACET_VALUES = 500;

function isUsable(index: IndexState): boolean {
  return index === "ready" || index === "behind";
}

/** Only text needs the index. Browsing reads the mirror, which shows a change at once. */
async function match(
  ctx: RequestContext & Reaching,
  filter: ToolFilter,
  slice: Slice,
  pace: "typing" | "work",
): Promise<Matches & { index: IndexState }> {
  const mirror = await currentMirror(ctx);
  const connection = connect(ctx, pace);
  let index = await indexState(ctx, Boolean(filter.q));
  if (index === "building" || index === "behind") {
    updateIndex(ctx).catch((error) => ctx.log.warn(loggable(error), "the index is not ready"));
  }
  if (connection && filter.q && isUsable(index)) {
    try {
      return { ...(await matchInIndex(connection, mirror, filter, slice, ctx.reach)), index };
    } catch (error) {
      if (!isMeilisearchError(error)) throw error;
      index = "unreachable";
    }
  }
  return { ...(await matchInMemory(ctx, mirror, filter, slice)), index };
}

/** Rows come from the mirror, so they are current even while the index is behind. */
async function rowsOf(ctx: RequestContext, tools: ToolRecord[]): Promise<FoundTool[]> {
  const versions = tools.flatMap((tool) => shownVersionOf(tool) ?? []);
  const mirror = await currentMirror(ctx);
  const openings = await readOpenings(ctx, versions);
  return versions.map((version) => {
    const { tool } = version;
    return {
      id: tool.id,
      source: tool.source.name,
      version: version.number,
      summary: tool.card?.job || (openings.get(version)?.split("\n", 1)[0] ?? ""),
      domain: tool.card?.domain || null,
      class: version.sideEffect,
      status: statusesOf(tool),
      hasCard: isWritten(tool.ownCard),
      drafted: tool.modelCard !== null,
      hasRule: tool.ruleId !== null,
      needsApproval: mayAsk(mirror, version),
      catchAll: tool.catchAll,
    };
  });
}

function commonestFirst(counts: Map<string, number>): { value: string; count: number }[] {
  return Array.from(counts, ([value, count]) => ({ value, count }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count || a.value.localeCompare(b.value))
    .slice(0, MOST_FACET_VALUES);
}

/** An operator's search of all in their reach. The cursor is the number of matches to pass over. */
export async function searchTools(
  ctx: RequestContext & Reaching,
  { limit, cursor = "0", ...filter }: ToolFilter & PageQuery,
): Promise<ToolSearch> {
  if (!/^\d{1,7}$/.test(cursor)) {
    throw new Failure("invalid_request", "cursor: is not one that this listing gave out.", {
      details: { field: "cursor" },
    });
  }
  const offset = Number(cursor);
  const { tools, total, counts, index } = await match(ctx, filter, { offset, limit }, "typing");
  return {
    items: await rowsOf(ctx, tools),
    total,
    nextCursor: offset + limit < total ? String(offset + limit) : undefined,
    facets: byFacet((facet) => commonestFirst(counts[facet])),
    index,
  };
}

/** The index and the in-memory ranker find other tools for one text, so neither stands in here. */
async function matchAsSeen(
  ctx: RequestContext & Reaching,
  filter: ToolFilter,
  slice: Slice,
  seen: IndexState | undefined,
): Promise<Matches> {
  if (!filter.q || (seen && !isUsable(seen))) {
    return matchInMemory(ctx, await currentMirror(ctx), filter, slice);
  }
  if ((await indexState(ctx, true)) !== "unreachable") await updateIndex(ctx);
  const matches = await match(ctx, filter, slice, "work");
  if (!seen || isUsable(matches.index)) return matches;
  throw new Failure(
    "conflict",
    "The search index that found these tools is out of use, so nothing was changed. Look at the matches, then try again.",
  );
}

/** Every match, for a bulk change. It is refused unless they are as many as the operator saw. */
export async function matchingIds(
  ctx: RequestContext & Reaching,
  { count, except = [], index, ...filter }: Matching,
): Promise<string[]> {
  const slice = { offset: 0, limit: count + except.length };
  const { tools, total } = await matchAsSeen(ctx, filter, slice, index);
  const leftOut = new Set(except);
  const ids = tools.map(({ id }) => id).filter((id) => !leftOut.has(id));
  const now = ids.length + total - tools.length;
  if (now === count) return ids;
  throw new Failure(
    "conflict",
    `${now} tools match now, not ${count}, so nothing was changed. Look at them, then select them again.`,
    { details: { count: now } },
  );
}
