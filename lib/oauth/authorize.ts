import type { ActorContext } from "@/lib/platform/change";
import { LOOPBACK_NAMES } from "@/lib/platform/config";
import type { Platform } from "@/lib/platform/platform";
import { type Asking, askProvider, type ProviderAnswer } from "./ask-provider";
import { hasDocument } from "./authorization";
import { type Allowed, accountIdOf, allowClient } from "./grants";
import { ENDPOINTS } from "./metadata";
import { withoutOwnResource } from "./resource";
import { MCP_SCOPE } from "./scope";

/** What a client sent the browser here with, and the browser's address. */
export interface AuthorizationRequest {
  query: URLSearchParams;
  from: string;
}

/** Where the code goes: to a program on the user's computer, by its port or its scheme, or to a site. */
export interface Destination {
  kind: "loopback" | "app" | "site";
  name: string;
}

export interface Valid {
  client: Allowed["client"];
  destination: Destination;
}

export interface Invalid {
  error: string;
  description: string;
  /** Tells the client, if it is known and the redirect is its own. */
  location?: string;
}

/** The others are OpenID Connect's, and are ignored like any that OAuth does not know. */
const READ = /^(client_id|redirect_uri|response_type|state|code_challenge(_method)?|resource)$/;

function ask(
  ctx: Platform,
  { query, from }: AuthorizationRequest,
  consent?: Asking["consent"],
): Promise<ProviderAnswer> {
  const read = [...withoutOwnResource(ctx.config, query)].filter(([name]) => READ.test(name));
  const params = new URLSearchParams([...read, ["scope", MCP_SCOPE]]);
  return askProvider(ctx, { from, path: `${ENDPOINTS.authorization}?${params}`, consent });
}

function locationOf({ koa }: ProviderAnswer): string | undefined {
  return koa.response.get("location") || undefined;
}

function destinationOf(redirectUri: string): Destination {
  const { protocol, host, hostname, href } = new URL(redirectUri);
  // A browser's own scheme can wrap a site's URL in any of its parts, so all of it shows.
  if (!/^https?:$/.test(protocol)) return { kind: "app", name: href };
  return { kind: LOOPBACK_NAMES.includes(hostname) ? "loopback" : "site", name: host };
}

/** Whether the request could be allowed. It stores nothing. */
export async function checkRequest(
  ctx: Platform,
  request: AuthorizationRequest,
): Promise<Valid | Invalid> {
  const answer = await ask(ctx, request);
  const { koa, refusal, failure } = answer;
  if (failure?.code === "rate_limited") throw failure;
  const { client, params } = koa.oidc;
  if (!client || refusal?.error !== "consent_required") {
    const description = failure?.message ?? refusal?.error_description ?? "";
    return { error: refusal?.error ?? "server_error", description, location: locationOf(answer) };
  }
  const { clientId, clientName = "Unnamed client" } = client;
  const destination = destinationOf(String(params?.redirect_uri));
  const host = hasDocument(clientId) ? new URL(clientId).host : destination.name;
  return { client: { clientId, clientName, host }, destination };
}

/** Where to send the browser of a user who has allowed a valid request. */
export async function allowRequest(
  ctx: ActorContext,
  request: AuthorizationRequest,
  allowed: Allowed,
): Promise<string | undefined> {
  await allowClient(ctx, allowed);
  const consent = { accountId: accountIdOf(allowed.principal), grantId: allowed.grantId };
  return locationOf(await ask(ctx, request, consent));
}

export async function denyRequest(
  ctx: Platform,
  request: AuthorizationRequest,
): Promise<string | undefined> {
  return locationOf(await ask(ctx, request, "denied"));
}
