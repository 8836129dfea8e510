// Keeps oidc-provider's state in Postgres.
import Provider, { type Adapter, type AdapterPayload, errors } from "oidc-provider";
import { mcpUrl } from "@/lib/platform/config";
import type { Authorization } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { recordHash } from "./access-token";
import { accountIdOf, DAY_MS, endGrant } from "./grants";
import { MCP_SCOPE } from "./scope";

/** Until a user allows it. */
export const NEW_REGISTRATION_MS = 7 * DAY_MS;
export const MOST_NEW_REGISTRATIONS = 10_000;

// The oldest make way. With a rate for all addresses together, a few could stop everyone's sign-in.
const DROP_OLDEST_NEW = `
  DELETE FROM oauth_records WHERE expires_at <= $1 AND hash = ANY (ARRAY(
    SELECT hash FROM oauth_records WHERE kind = 'Client' AND grant_id IS NULL AND expires_at <= $1
    ORDER BY expires_at DESC OFFSET ${MOST_NEW_REGISTRATIONS}))`;

// A token whose grant has just been revoked is not stored, and so is as dead as the others.
const INSERT = `
  INSERT INTO oauth_records (hash, kind, grant_id, sealed, expires_at)
  SELECT $1, $2, $3, $4, $5
  WHERE $3::text IS NULL OR EXISTS (SELECT FROM oauth_grants WHERE id = $3 FOR KEY SHARE)
  ON CONFLICT DO NOTHING`;

// One statement, since a revocation could come between two.
const FIND_GRANT = `
  SELECT tenant_id AS "tenantId", user_id AS "userId", client_id AS "clientId", g.expires_at AS "expiresAt"
  FROM oauth_grants g JOIN authorizations a ON a.id = g.authorization_id WHERE g.id = $1`;

type GrantRow = Pick<Authorization, "tenantId" | "userId" | "clientId" | "expiresAt">;

const nothing = async (): Promise<undefined> => undefined;

/** For the library's own sessions: the user's is the only one, so none can outlast it in a browser. */
const FORGETFUL: Adapter = {
  upsert: nothing,
  find: nothing,
  findByUid: nothing,
  findByUserCode: nothing,
  consume: nothing,
  destroy: nothing,
  // Tokens go with their grant's row.
  revokeByGrantId: nothing,
};

function grantAdapter(ctx: Platform): Adapter {
  return {
    ...FORGETFUL,
    async find(id) {
      const [row] = (await ctx.pool.query<GrantRow>(FIND_GRANT, [id])).rows;
      if (!row) return undefined;
      return {
        jti: id,
        accountId: accountIdOf(row),
        clientId: row.clientId,
        resources: { [mcpUrl(ctx.config)]: MCP_SCOPE },
        exp: Math.floor(row.expiresAt.getTime() / 1000),
      };
    },
    destroy: (id) =>
      endGrant(ctx, id, Provider.ctx?.oidc.route === "revocation" ? "signed_out" : "reused"),
  };
}

/** A token is its own id, which is stored only as a hash. */
function recordAdapter(ctx: Platform, kind: string): Adapter {
  const { credentials } = ctx.keyring.privileged();
  const keyOf = (id: string): { hash: string } => ({ hash: recordHash(ctx, kind, id) });
  return {
    ...FORGETFUL,
    async upsert(id, { jti: _, ...payload }, seconds) {
      const expiresAt = new Date(Date.now() + (seconds ? seconds * 1000 : NEW_REGISTRATION_MS));
      const values = [keyOf(id).hash, kind, payload.grantId, credentials.seal(payload), expiresAt];
      const { rowCount } = await ctx.pool.query(INSERT, values);
      if (kind === "Client") await ctx.pool.query(DROP_OLDEST_NEW, [expiresAt]);
      if (kind === "ReplayDetection" && !rowCount) {
        throw new errors.InvalidClientAuth("the assertion has been used");
      }
    },
    async find(id) {
      const row = await ctx.db.oauthRecord.findUnique({ where: keyOf(id) });
      if (!row) return undefined;
      return { ...credentials.unseal<AdapterPayload>(row.sealed), jti: id, consumed: row.consumed };
    },
    // The library has looked already, but so may another request have, on any node.
    async consume(id) {
      const where = { ...keyOf(id), consumed: false };
      const { count } = await ctx.db.oauthRecord.updateMany({ where, data: { consumed: true } });
      if (count > 0) return;
      const row = await ctx.db.oauthRecord.findUnique({ where: keyOf(id) });
      if (row?.grantId) await endGrant(ctx, row.grantId, "reused");
      throw new errors.InvalidGrant("already used");
    },
    async destroy(id) {
      await ctx.db.oauthRecord.deleteMany({ where: keyOf(id) });
    },
  };
}

export function adapterFor(ctx: Platform, kind: string): Adapter {
  if (kind === "Session") return FORGETFUL;
  return kind === "Grant" ? grantAdapter(ctx) : recordAdapter(ctx, kind);
}
