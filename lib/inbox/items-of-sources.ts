import { Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";

/**
 * The ids of the items that are about these sources alone: in each of an item's searches, the tool
 * that was called is theirs, or else the one that came first, and for a confusion both. An item is
 * decided as a whole, so one that is also about another source, or about none, is nobody's.
 */
export function itemsOf(sources: readonly string[], only?: string): Prisma.Sql {
  const isTheirs = (toolId: Prisma.Sql): Prisma.Sql =>
    Prisma.sql`coalesce(split_part(${toolId}, '.', 1) = ANY(${sources}::text[]), false)`;
  return Prisma.sql`
    SELECT item_id FROM inbox_sightings
    ${only === undefined ? Prisma.empty : Prisma.sql`WHERE item_id = ${only}`}
    GROUP BY item_id HAVING bool_and(${isTheirs(Prisma.sql`coalesce(called_id, first_id)`)}
      AND (kind <> 'confusion' OR ${isTheirs(Prisma.sql`first_id`)}))`;
}

export async function isItemOf(
  ctx: Platform,
  sources: readonly string[],
  id: string,
): Promise<boolean> {
  return (await ctx.db.$queryRaw<unknown[]>(itemsOf(sources, id))).length > 0;
}
