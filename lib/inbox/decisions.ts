import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";

const DISMISSED_DAYS = 30;

export function dismissedUntil(): Date {
  return new Date(Date.now() + DISMISSED_DAYS * 86_400_000);
}

/** Each item's newest wording, as its keyed hash. Refuses an id that the inbox does not know. */
export async function wordingHashesOf(ctx: Platform, ids: string[]): Promise<Map<string, string>> {
  const rows = await ctx.db.$queryRaw<{ id: string; hash: string | null }[]>`
    SELECT id, (SELECT wording_hash FROM inbox_sightings WHERE item_id = id
      ORDER BY at DESC LIMIT 1) AS hash
    FROM unnest(${ids}::text[]) AS id`;
  return new Map(
    rows.map(({ id, hash }) => {
      if (hash) return [id, hash];
      const message = `The inbox has no item ${id}; its searches may have expired. Reload the inbox.`;
      throw new Failure("not_found", message);
    }),
  );
}

/** Takes items out of the inbox. A search after `until` brings its item back. */
export async function closeItems(tx: Change, ids: string[], until: Date): Promise<void> {
  await tx.db.$executeRaw`
    INSERT INTO inbox_decisions AS kept (item_id, until)
    SELECT DISTINCT unnest(${ids}::text[]), ${until}::timestamptz
    ON CONFLICT (item_id) DO UPDATE SET until = greatest(kept.until, excluded.until)`;
}

/** The audit log outlives query text, so it names an item by its id alone. */
export function dismissItems(ctx: ActorContext, asked: string[]): Promise<{ ids: string[] }> {
  return change(ctx, { lock: "inbox" }, async (tx) => {
    const ids = [...(await wordingHashesOf(tx, asked)).keys()];
    await closeItems(tx, ids, dismissedUntil());
    await audit(tx, ...ids.map((subject) => ({ action: "inbox.dismiss", subject })));
    return { ids };
  });
}

export function restoreItems(ctx: ActorContext, asked: string[]): Promise<{ ids: string[] }> {
  return change(ctx, { lock: "inbox" }, async (tx) => {
    const ids = [...(await wordingHashesOf(tx, asked)).keys()];
    await tx.db.inboxDecision.deleteMany({ where: { itemId: { in: ids } } });
    await audit(tx, ...ids.map((subject) => ({ action: "inbox.restore", subject })));
    return { ids };
  });
}
