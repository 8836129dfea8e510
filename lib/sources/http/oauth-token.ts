import * as oauth from "oauth4webapi";
import type { UpstreamAuth } from "./config";
import {
  errorOf,
  noToken,
  partiesOf,
  presenting,
  refusalOf,
  requestOptions,
  type SecretPlace,
} from "./token-endpoint";

type OAuth = Extract<UpstreamAuth, { type: "oauth2" }>;
type Client = { auth: OAuth; userAgent: string; timeoutMs: number };
type Asking = Client & { resource: string | undefined; deadline: number };
type Token = { value: string; renewAt: number; expiresAt: number };

const ASSUMED_LIFETIME_SECONDS = 3600;

/**
 * An OAuth 2 client-credentials token, renewed behind the callers' backs before it expires. `server`
 * is offered as the `resource`, and since the owner did not ask for it, given up if it is in the way.
 */
export function openTokenCache(
  client: Client,
  server: string | undefined,
): {
  get(): Promise<string>;
  held(): string[];
  invalidate(refused?: string): void;
  confirm(): void;
} {
  let token: Token | undefined;
  /** A call in flight may still carry the one before. */
  let latest: string[] = [];
  let renewal: Promise<Token> | undefined;
  let offering = true;
  let confirmed = false;

  function renew(): Promise<Token> {
    renewal ??= requestToken(client, offering ? server : undefined)
      .then((fresh) => {
        token = fresh;
        latest = [fresh.value, ...latest.slice(0, 1)];
        return fresh;
      })
      .finally(() => {
        renewal = undefined;
      });
    return renewal;
  }

  return {
    async get() {
      if (!token || Date.now() >= token.expiresAt) return (await renew()).value;
      // A failed early renewal is tried again by the next request, and reported once it matters.
      if (Date.now() >= token.renewAt) renew().catch(() => {});
      return token.value;
    },
    held: () => latest,
    invalidate(refused) {
      // Calls that are refused together share one new token: a late one must not discard it.
      if (refused !== undefined && refused !== token?.value) return;
      // A server that has yet to take a token may expect the provider's default audience.
      if (token && !confirmed) offering = !offering;
      token = undefined;
    },
    confirm() {
      confirmed = true;
    },
  };
}

async function requestToken(client: Client, offered: string | undefined): Promise<Token> {
  const { auth, timeoutMs } = client;
  const askedAt = Date.now();
  const deadline = performance.now() + timeoutMs;
  const { resource = offered } = auth;
  let response = await ask({ ...client, deadline, resource: resource || undefined });
  // Providers that do not know the resource, or the parameter, refuse with all kinds of status.
  if (offered && auth.resource === undefined && ![200, 429].includes(response.status)) {
    response = await ask({ ...client, deadline, resource: undefined });
  }

  const error = await errorOf(response);
  const grant = await oauth
    .processClientCredentialsResponse(...partiesOf(auth), response)
    .catch(() => Promise.reject(refusalOf(response.status, error)));
  const lifetime = (grant.expires_in ?? ASSUMED_LIFETIME_SECONDS) * 1000;
  return {
    value: grant.access_token,
    renewAt: askedAt + lifetime * 0.75,
    expiresAt: askedAt + lifetime * 0.95,
  };
}

async function ask({ auth, resource, userAgent, deadline }: Asking): Promise<Response> {
  const { clientId, scopes, audience } = auth;
  if (!clientId) throw noToken("the source's clientId is empty");
  const parameters = {
    ...(scopes?.length && { scope: scopes.join(" ") }),
    ...(audience && { audience }),
    ...(resource && { resource }),
  };
  const post = (place: SecretPlace): Promise<Response> =>
    oauth.clientCredentialsGrantRequest(
      ...partiesOf(auth),
      presenting(auth, place),
      parameters,
      requestOptions(deadline, userAgent),
    );
  const response = await post("header");
  return response.status === 400 || response.status === 401 ? post("body") : response;
}
