import { setTimeout as sleep } from "node:timers/promises";
import type { CatalogChange } from "@/lib/platform/change";
import { Prisma } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";

// A long sync that updated tools and versions would hold their rows until it commits, and a revocation
// would wait for it. So it only inserts: its updates go to `staged_tools`, where they count from the
// commit on, and are then moved into place a few at a time. The mirror reads both (read-changes.ts).
// It commits under both the catalog's lock and that of long changes, so never amid another change.

const BATCH = 50;

function settling(chosen: Prisma.Sql): Prisma.Sql {
  return Prisma.sql`
    WITH staged AS (DELETE FROM staged_tools WHERE tool_id = ANY(${chosen}) RETURNING *),
      retired AS (
        UPDATE tool_versions v SET status = (fate ->> 'status')::"VersionStatus", status_at = now(),
          reason = fate ->> 'reason', replacement = coalesce(replacement, fate ->> 'replacement')
        FROM staged, jsonb_each(retired) AS r (number, fate)
        WHERE v.tool_id = ANY(ARRAY(SELECT tool_id FROM staged))
          AND v.tool_id = staged.tool_id AND v.number = r.number::int)
    UPDATE tools SET (epoch, listed_digest, listed_side_effect, catch_all, active_version) =
      (s.epoch, s.listed_digest, s.listed_side_effect, s.catch_all, s.active_version)
    FROM staged s WHERE id = ANY(ARRAY(SELECT tool_id FROM staged)) AND id = s.tool_id`;
}

/** A change calls this before it reads these tools or their versions. */
export async function settleTools(tx: CatalogChange, ids: string[]): Promise<void> {
  await tx.db.$executeRaw(settling(Prisma.sql`${ids}::text[]`));
}

/** Moves into place what is staged of a source, or of all. That changes no answer and no epoch. */
export async function settleStaged(ctx: Platform, source?: string): Promise<void> {
  const prefix = source === undefined ? "" : `${source}.`;
  const staged = Prisma.sql`SELECT tool_id FROM staged_tools WHERE starts_with(tool_id, ${prefix})`;
  const some = Prisma.sql`ARRAY(${staged} LIMIT ${BATCH} FOR UPDATE SKIP LOCKED)`;
  for (;;) {
    if ((await ctx.db.$executeRaw(settling(some))) > 0) continue;
    if ((await ctx.db.$executeRaw`${staged} LIMIT 1`) === 0) return;
    // Someone else is moving the last ones.
    await sleep(20);
  }
}

/** Until this change ends, nobody else changes these tools or their versions. */
export async function lockTools(tx: CatalogChange, ids: string[]): Promise<void> {
  await settleTools(tx, ids);
  await tx.db.$executeRaw`SELECT FROM tools WHERE id = ANY(${ids}) FOR NO KEY UPDATE`;
}
