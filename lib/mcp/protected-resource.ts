// How a client that has only the endpoint's URL learns where to sign in (RFC 9728).
import { MCP_SCOPE } from "@/lib/oauth/scope";
import { type Config, mcpUrl, mcpUrls, publicUrl } from "@/lib/platform/config";
import { currentPlatform } from "@/lib/platform/platform";

/** Public, and a client in a browser reads it from another origin. */
const OPEN = { "access-control-allow-origin": "*" };

const NO_SIGN_IN =
  "This Toolcrib has no sign-in. Send a personal key as `Authorization: Bearer KEY`, or ask its administrator to set TOOLCRIB_MCP_SIGN_IN.";

/** Clients go to the first issuer, so the scopes are that one's. */
function signInOf(config: Config): { issuers: string[]; scopes: string[] } | undefined {
  const outside = config.TOOLCRIB_JWT_ISSUER ? [config.TOOLCRIB_JWT_ISSUER] : [];
  if (config.TOOLCRIB_MCP_SIGN_IN) {
    return { issuers: [publicUrl(config), ...outside], scopes: [MCP_SCOPE] };
  }
  return outside.length > 0 ? { issuers: outside, scopes: config.TOOLCRIB_JWT_SCOPES } : undefined;
}

/** A client refuses metadata whose resource is not spelt as the URL that it was given. */
function resourceFor(config: Config, { headers }: Request): string {
  const host = headers.get("host");
  return mcpUrls(config).find((url) => new URL(url).host === host) ?? mcpUrl(config);
}

/** The `WWW-Authenticate` of a 401. */
export function challengeOf(config: Config, request: Request): string {
  const signIn = signInOf(config);
  const { origin, pathname } = new URL(resourceFor(config, request));
  const parameters = Object.entries({
    realm: !signIn && "Toolcrib",
    error: request.headers.has("authorization") && "invalid_token",
    resource_metadata: signIn && `${origin}/.well-known/oauth-protected-resource${pathname}`,
    scope: signIn?.scopes.join(" "),
  });
  const given = parameters.flatMap(([name, value]) => (value ? `${name}="${value}"` : []));
  return `Bearer ${given.join(", ")}`;
}

/** In OAuth's form, since clients show their user the description. */
function noSignIn(description: string): Response {
  const refusal = { error: "invalid_request", error_description: description };
  return Response.json(refusal, { status: 404, headers: OPEN });
}

export function serveProtectedResource(request: Request): Response {
  const { config } = currentPlatform();
  const signIn = signInOf(config);
  if (!signIn) return noSignIn(NO_SIGN_IN);
  const metadata = {
    resource: resourceFor(config, request),
    resource_name: "Toolcrib",
    authorization_servers: signIn.issuers,
    ...(signIn.scopes.length > 0 && { scopes_supported: signIn.scopes }),
    bearer_methods_supported: ["header"],
  };
  return Response.json(metadata, { headers: OPEN });
}

/** A client that finds no metadata guesses that it can register at `/register`. */
export function refuseGuessedRegistration(): Response {
  const [issuer] = signInOf(currentPlatform().config)?.issuers ?? [];
  return noSignIn(issuer ? `Clients register where the metadata of ${issuer} says.` : NO_SIGN_IN);
}
