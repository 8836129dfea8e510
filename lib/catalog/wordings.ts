// The table only saves work at a start. Emptying it is always safe, and has the words derived again.
import type { Platform } from "@/lib/platform/platform";

/** What `reader` made of those versions that it has read before, by digest. */
export async function readWordings(
  ctx: Platform,
  reader: string,
  versions: { digest: string }[],
): Promise<Map<string, string>> {
  const { rows } = await ctx.pool.query<[digest: string, wording: string]>({
    text: "SELECT digest, wording FROM wordings WHERE digest = ANY($2) AND reader = $1",
    values: [reader, versions.map(({ digest }) => digest)],
    rowMode: "array",
  });
  return new Map(rows);
}

export async function storeWordings(
  ctx: Platform,
  reader: string,
  byDigest: ReadonlyMap<string, string>,
): Promise<void> {
  if (byDigest.size === 0) return;
  // In one order on every node, so that two of them storing the same versions cannot deadlock.
  await ctx.pool.query(
    `INSERT INTO wordings (reader, digest, wording)
     SELECT $1, digest, wording FROM unnest($2::text[], $3::text[]) AS made (digest, wording)
     ORDER BY digest ON CONFLICT DO NOTHING`,
    [reader, [...byDigest.keys()], [...byDigest.values()]],
  );
}

/** Deletes the wordings of other readers, and of versions that have ended. */
export async function deleteUnusedWordings(ctx: Platform, reader: string): Promise<void> {
  await ctx.pool.query("DELETE FROM wordings WHERE reader <> $1", [reader]);
  await ctx.pool.query(
    `DELETE FROM wordings WHERE NOT EXISTS (
       SELECT FROM tool_versions v WHERE v.digest = wordings.digest
         AND status <> 'revoked' AND (sunset_at IS NULL OR sunset_at > now()))`,
  );
}
