import { z } from "zod";

export const pageQuerySchema = z.object({
  limit: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.string().max(2000).optional().describe("The `nextCursor` of the page before"),
});
export type PageQuery = z.output<typeof pageQuerySchema>;

export interface Page<Item> {
  items: Item[];
  total: number;
  nextCursor?: string;
}

export function pageSchema<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{
  items: z.ZodArray<Item>;
  total: z.ZodInt;
  nextCursor: z.ZodOptional<z.ZodString>;
}> {
  return z.object({ items: z.array(item), total: z.int(), nextCursor: z.string().optional() });
}

/** Cursors are opaque and safe in a URL as they are. */
export function decodeCursor(cursor: string | undefined): string | undefined {
  return cursor ? Buffer.from(cursor, "base64url").toString().replaceAll("\0", "") : undefined;
}

/** `rows` are up to `limit + 1` items; the extra one only tells that another page follows. */
export function pageOf<Item>(
  rows: Item[],
  limit: number,
  total: number,
  keyOf: (item: Item) => string,
): Page<Item> {
  const items = rows.slice(0, limit);
  const last = rows.length > limit ? items.at(-1) : undefined;
  return { items, total, nextCursor: last && Buffer.from(keyOf(last)).toString("base64url") };
}

/** A page of a list that is in memory and sorted by `id`. */
export function pageOfSorted<Item extends { id: string }>(
  sorted: Item[],
  { limit, cursor }: PageQuery,
): Page<Item> {
  const after = decodeCursor(cursor);
  const rest = after === undefined ? sorted : sorted.filter((item) => item.id > after);
  return pageOf(rest.slice(0, limit + 1), limit, sorted.length, (item) => item.id);
}

export function byId(a: { id: string }, b: { id: string }): number {
  return a.id < b.id ? -1 : Number(a.id > b.id);
}
