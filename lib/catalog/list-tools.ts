import type { Reaching } from "@/lib/identity/reach";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import type { Card } from "./card";
import { parseDefinition } from "./hydrate";
import { modelName } from "./tool-name";
import type { ToolSummary } from "./tool-summary";

/** Tools that their sources list, by id. With `removed`, those that have left instead. */
export async function listTools(
  ctx: Platform & Reaching,
  { source, removed, limit, cursor }: PageQuery & { source?: string; removed?: boolean },
): Promise<Page<ToolSummary>> {
  // A config file can give settings to a tool that no source has listed yet. That one has not left.
  const left = { listedDigest: null, versions: { some: {} } };
  const { sources } = ctx.reach;
  const sourceName = { equals: source, in: sources && [...sources] };
  const where = { sourceName, ...(removed ? left : { listedDigest: { not: null } }) };
  const tools = await ctx.db.tool.findMany({
    where: { ...where, id: { gt: decodeCursor(cursor) } },
    orderBy: { id: "asc" },
    take: limit + 1,
    include: { versions: { orderBy: { number: "desc" } } },
  });
  const items = tools.flatMap((tool): ToolSummary[] => {
    const shown = tool.versions.find((one) => one.status === "active") ?? tool.versions[0];
    if (!shown) return [];
    return [
      {
        id: tool.id,
        name: modelName(tool.id),
        source: tool.sourceName,
        description: parseDefinition(shown.definition).description,
        version: shown.number,
        digest: shown.digest,
        status: shown.status,
        sideEffect: shown.sideEffect === "unknown" ? "write" : shown.sideEffect,
        enabled: tool.enabled,
        catchAll: tool.catchAll,
        card: tool.card as Card | null,
      },
    ];
  });
  return pageOf(items, limit, await ctx.db.tool.count({ where }), (item) => item.id);
}
