import { digestListing, isAsListed } from "@/lib/catalog/digest-listing";
import type { Platform } from "@/lib/platform/platform";
import { backendFor } from "./backends";
import { getSourceRow } from "./stored-config";
import { knownToCompile } from "./sync-source";

/** The ids that a sync would now find added, changed or removed. It changes nothing. */
export async function compareListing(
  ctx: Platform,
  name: string,
): Promise<{ added: string[]; changed: string[]; removed: string[] }> {
  const source = await getSourceRow(ctx, name);
  const listing = await (await backendFor(ctx, source)).list();
  const { tools } = await digestListing(name, listing.tools, await knownToCompile(ctx, source));
  const rows = await ctx.db.tool.findMany({
    where: { sourceName: name, listedDigest: { not: null } },
    select: { id: true, listedDigest: true },
    orderBy: { id: "asc" },
  });
  const known = new Map(rows.map(({ id, listedDigest }) => [id, listedDigest]));
  const listed = new Set(tools.map(({ id }) => id));
  return {
    added: [...listed].filter((id) => !known.has(id)),
    changed: tools
      .filter((tool) => known.has(tool.id) && !isAsListed(tool, known.get(tool.id)))
      .map(({ id }) => id),
    removed: [...known.keys()].filter((id) => !listed.has(id)),
  };
}
