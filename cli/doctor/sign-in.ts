import { claimNames } from "@/lib/identity/principal-of-claims";
import { discoverKeysUrl } from "@/lib/identity/verify-jwt";
import { type Config, publicUrl } from "@/lib/platform/config";
import { type Finding, ok, warning } from "./finding";
import { returning } from "./returning";

async function silence(setting: string, issuer: string): Promise<Finding | undefined> {
  return discoverKeysUrl(issuer).then(
    () => undefined,
    () => warning(`No metadata was found for ${issuer}. Check ${setting}.`),
  );
}

/** Toolcrib speaks plain HTTP, so an https address is a proxy's. */
function uncountedProxy(config: Config): Finding | undefined {
  if (!publicUrl(config).startsWith("https:") || config.TOOLCRIB_TRUSTED_PROXIES > 0)
    return undefined;
  return warning(
    "All clients count as the proxy's address, so one sender can use up everyone's registrations. Set TOOLCRIB_TRUSTED_PROXIES.",
  );
}

/** Whether an MCP client that has only the URL can get its user a token. */
export async function signIn(config: Config): Promise<Finding> {
  const { TOOLCRIB_OIDC_ISSUER: provider, TOOLCRIB_JWT_ISSUER: issuer } = config;
  if (config.TOOLCRIB_MCP_SIGN_IN && provider) {
    const fallback = config.TOOLCRIB_DEFAULT_TENANT;
    const people = `Users with a "${claimNames(config).tenantId}" claim${fallback ? `, and all others as ${fallback},` : ""}`;
    return (
      (await silence("TOOLCRIB_OIDC_ISSUER", provider)) ??
      uncountedProxy(config) ??
      returning(config, people, `${publicUrl(config)}/api/auth/callback/oidc`)
    );
  }
  if (!issuer) return ok("MCP clients need a key: TOOLCRIB_MCP_SIGN_IN is not set.");
  const scopes = config.TOOLCRIB_JWT_SCOPES.join(" ") || "the scopes that each chooses";
  const unfound = config.TOOLCRIB_JWT_JWKS_URL
    ? undefined
    : await silence("TOOLCRIB_JWT_ISSUER", issuer);
  return unfound ?? ok(`MCP clients are sent to ${issuer}, to ask for ${scopes}.`);
}
