import type { Principal } from "@/lib/identity/principal";
import type { Platform } from "@/lib/platform/platform";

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

/** Read from Postgres each time, so that a revocation holds at once on every node. */
export async function findTokenHolder(
  ctx: Platform,
  token: string,
): Promise<TokenHolder | undefined> {
  if (!ctx.config.TOOLCRIB_MCP_SIGN_IN || !OPAQUE_TOKEN.test(token)) return undefined;
  const { rows } = await ctx.pool.query<TokenHolder>({
    name: "access-token",
    text: FIND_AND_NOTE_USE,
    values: [recordHash(ctx, "AccessToken", token), new Date()],
  });
  return rows[0];
}
