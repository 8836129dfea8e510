// A connection's credential follows an address that the product or an admin gives. An owner cannot
// read credentials, so they must not be able to give it one of their own.
import type { Reaching } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import { canonicalJson } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import type { SourceConfig } from "@/lib/sources/config";
import { inlineSpecText } from "@/lib/sources/openapi/spec/load-spec";
import { loadSourceConfig } from "@/lib/sources/stored-config";
import type { ConnectionKey } from "./situation";

type Context = Platform & Partial<Reaching>;

const HAS_CREDENTIAL = { credential: { not: "none" } } as const;

function wouldFollow(field: string): Failure {
  const message = `${field}: stored connections' credentials would follow this change to another address. Ask an admin to make it, or delete those connections first.`;
  return new Failure("forbidden", message, { details: { field } });
}

/** For a record that gets a new address, which a tenant's also gives to its users. */
export async function refuseNewAddress(
  ctx: Context,
  { sourceName, tenantId, userId }: ConnectionKey,
  keepsGrant: boolean,
): Promise<void> {
  if (!ctx.reach?.sources) return;
  const where = { sourceName, tenantId, userId: { not: "" }, baseUrl: null, ...HAS_CREDENTIAL };
  if (keepsGrant || (!userId && (await ctx.db.connection.count({ where })) > 0)) {
    throw wouldFollow("baseUrl");
  }
}

function addressOf(config: SourceConfig): string | undefined {
  if (config.type === "openapi") return config.baseUrl;
  return "url" in config ? config.url : undefined;
}

/** All that decides where its calls go. */
function destinationOf(config: SourceConfig): string | undefined {
  if (config.type !== "openapi" || config.baseUrl) return addressOf(config);
  const spec = config.spec === undefined ? config.specUrl : inlineSpecText(config);
  return canonicalJson([spec ?? null, config.serverVariables ?? {}]);
}

/** Set if tokens are to be revoked at another server than the one that gave them. */
function foreignRevocationOf(config: SourceConfig): string | undefined {
  const oauth = "connections" in config ? config.connections?.oauth : undefined;
  if (typeof oauth !== "object" || !oauth.revocationUrl) return undefined;
  const { origin } = new URL(oauth.revocationUrl);
  if (origin === new URL(oauth.tokenUrl).origin) return undefined;
  return canonicalJson([oauth.clientId, oauth.tokenUrl, origin]);
}

/** A grant takes up its client's `revocationUrl` when it is refreshed, and is sent there at its end. */
async function refuseNewRevocation(
  ctx: Context,
  sourceName: string,
  config: SourceConfig,
): Promise<void> {
  const foreign = foreignRevocationOf(config);
  if (!foreign || foreign === foreignRevocationOf(await loadSourceConfig(ctx, sourceName))) return;
  if ((await ctx.db.connection.count({ where: { sourceName, credential: "oauth" } })) === 0) return;
  throw wouldFollow("connections.oauth.revocationUrl");
}

/** A connection notices that its source has moved, unless a spec names the server, or did then. */
export async function refuseUnnoticedMove(
  ctx: Context,
  sourceName: string,
  config: SourceConfig,
): Promise<void> {
  if (!ctx.reach?.sources) return;
  await refuseNewRevocation(ctx, sourceName, config);
  const where = { sourceName, ...HAS_CREDENTIAL, ...(addressOf(config) && { madeFor: "" }) };
  if ((await ctx.db.connection.count({ where })) === 0) return;
  if (destinationOf(config) === destinationOf(await loadSourceConfig(ctx, sourceName))) return;
  throw wouldFollow(config.type === "mcp" ? "url" : addressOf(config) ? "baseUrl" : "spec");
}
