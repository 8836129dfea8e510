import { request } from "undici";
import { z } from "zod";
import { Failure } from "@/lib/platform/errors";
import type { UpstreamAuth } from "@/lib/sources/config";
import { guardedAgent } from "./address-guard";
import { basicAuthorization } from "./basic-authorization";
import { describeNetworkError } from "./network-error";

type OAuth = Extract<UpstreamAuth, { type: "oauth2" }>;
type Client = { auth: OAuth; userAgent: string; timeoutMs: number };
type Asking = Client & { resource: string | undefined; signal: AbortSignal };
type Token = { value: string; renewAt: number; expiresAt: number };
type Reply = { status: number; json: unknown };

const ASSUMED_LIFETIME_SECONDS = 3600;
const MAX_REPLY_BYTES = 256 * 1024;

const grantSchema = z.object({
  access_token: z.string().regex(/^[\x21-\x7e]+$/),
  expires_in: z.coerce.number().positive().catch(ASSUMED_LIFETIME_SECONDS),
});

// Only the RFCs' own codes are quoted; free text from the server could echo the secret.
const refusalSchema = z.object({
  error: z.enum([
    "invalid_request",
    "invalid_client",
    "invalid_grant",
    "unauthorized_client",
    "unsupported_grant_type",
    "invalid_scope",
    "invalid_target",
  ]),
});

/**
 * An OAuth 2 client-credentials token, renewed behind the callers' backs before it expires. `server`
 * is offered as the `resource`, and since the owner did not ask for it, given up if it is in the way.
 */
export function openTokenCache(
  client: Client,
  server: string | undefined,
): { get(): Promise<string>; invalidate(): void; confirm(): void } {
  let token: Token | undefined;
  let renewal: Promise<Token> | undefined;
  let offering = true;
  let confirmed = false;

  function renew(): Promise<Token> {
    renewal ??= requestToken(client, offering ? server : undefined)
      .then((fresh) => {
        token = fresh;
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
    invalidate() {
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
  const askedAt = Date.now();
  const signal = AbortSignal.timeout(client.timeoutMs);
  const { resource = offered } = client.auth;
  let reply = await ask({ ...client, signal, resource: resource || undefined });
  // Providers that do not know the resource, or the parameter, refuse with all kinds of status.
  if (offered && client.auth.resource === undefined && ![200, 429].includes(reply.status)) {
    reply = await ask({ ...client, signal, resource: undefined });
  }

  if (reply.status !== 200) {
    const code = refusalSchema.safeParse(reply.json).data?.error;
    throw noToken(`it answered HTTP ${reply.status}${code ? ` (${code})` : ""}`);
  }
  const grant = grantSchema.safeParse(reply.json).data;
  if (!grant) throw noToken("its answer holds no access_token");
  const lifetime = grant.expires_in * 1000;
  return {
    value: grant.access_token,
    renewAt: askedAt + lifetime * 0.75,
    expiresAt: askedAt + lifetime * 0.95,
  };
}

/** RFC 6749 has two ways to present the secret, and many servers take only one. */
async function ask(asking: Asking): Promise<Reply> {
  const reply = await post(asking, "header");
  return reply.status === 400 || reply.status === 401 ? post(asking, "body") : reply;
}

async function post(asking: Asking, secretIn: "header" | "body"): Promise<Reply> {
  const { auth, resource, userAgent, signal } = asking;
  const form = new URLSearchParams({ grant_type: "client_credentials" });
  if (auth.scopes?.length) form.set("scope", auth.scopes.join(" "));
  if (auth.audience) form.set("audience", auth.audience);
  if (resource) form.set("resource", resource);
  const headers: Record<string, string> = {
    accept: "application/json",
    "content-type": "application/x-www-form-urlencoded",
    "user-agent": userAgent,
  };
  if (secretIn === "header") {
    const id = encodeURIComponent(auth.clientId);
    headers.authorization = basicAuthorization(id, encodeURIComponent(auth.clientSecret));
  } else {
    form.set("client_id", auth.clientId);
    form.set("client_secret", auth.clientSecret);
  }

  const agent = guardedAgent({ maxResponseSize: MAX_REPLY_BYTES });
  try {
    const { statusCode, body } = await request(auth.tokenUrl, {
      dispatcher: agent,
      method: "POST",
      headers,
      body: form.toString(),
      signal,
    });
    return { status: statusCode, json: await body.json().catch(() => undefined) };
  } catch (error) {
    throw noToken(describeNetworkError(error));
  } finally {
    await agent.destroy();
  }
}

function noToken(why: string): Failure {
  return new Failure("backend_unavailable", `The OAuth token endpoint gave no token: ${why}.`, {
    explanation: { reason: "no OAuth token could be had" },
  });
}
