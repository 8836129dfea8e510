import { setTimeout as sleep } from "node:timers/promises";
import type { Principal } from "@/lib/identity/principal";
import type { Platform } from "@/lib/platform/platform";
import { countEarlier, type RateLimit } from "@/lib/platform/rate-limit";

/** As oidc-provider makes them: 256 random bits. */
const OPAQUE_TOKEN = /^[\w-]{43}$/;

// A row that is locked is being noted already, or revoked, and no request waits for that.
const FIND_AND_NOTE_USE = `
  WITH found AS (
    SELECT a.id, a.principal, a.client_name FROM oauth_records token
    JOIN oauth_grants g ON g.id = token.grant_id
    JOIN authorizations a ON a.id = g.authorization_id
    WHERE token.hash = $1 AND least(token.expires_at, g.expires_at) > $2),
  noted AS (
    UPDATE authorizations SET last_used_at = $2 WHERE id = (
      SELECT id FROM authorizations
      WHERE id = (SELECT id FROM found)
        AND coalesce(last_used_at, '-infinity') < $2 - interval '1 minute'
      FOR NO KEY UPDATE SKIP LOCKED))
  SELECT principal, client_name AS "clientName" FROM found`;

export interface TokenHolder {
  principal: Principal;
  clientName: string;
}

export function recordHash(ctx: Platform, kind: string, id: string): string {
  return ctx.keyring.hash([kind, id]);
}

const REFUSALS: RateLimit = { name: "refusals of an expired token", points: 10, seconds: 10 };
const REFRESH_MS = 1000;

/**
 * The official clients refresh once for every request that gets a 401. Two at once would send the same
 * refresh token, which reads as theft. So those that come together are refused one after another.
 */
async function awaitTurnToRefresh(ctx: Platform, hash: string): Promise<void> {
  if ((await ctx.db.oauthRecord.count({ where: { hash } })) === 0) return;
  const earlier = await countEarlier(ctx, REFUSALS, hash);
  await sleep(Math.min(earlier, REFUSALS.points) * REFRESH_MS);
}

/** Read from Postgres each time, so that a revocation holds at once on every node. */
export async function findTokenHolder(
  ctx: Platform,
  token: string,
): Promise<TokenHolder | undefined> {
  if (!ctx.config.TOOLCRIB_MCP_SIGN_IN || !OPAQUE_TOKEN.test(token)) return undefined;
  const hash = recordHash(ctx, "AccessToken", token);
  const { rows } = await ctx.pool.query<TokenHolder>({
    name: "access-token",
    text: FIND_AND_NOTE_USE,
    values: [hash, new Date()],
  });
  if (!rows[0]) await awaitTurnToRefresh(ctx, hash);
  return rows[0];
}
