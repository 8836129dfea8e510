// What an MCP client itself calls to sign in. They answer in OAuth's terms, failures too.
import { askProvider } from "@/lib/oauth/ask-provider";
import { MOST_METADATA_BYTES } from "@/lib/oauth/client-metadata";
import { ENDPOINTS, serverMetadata } from "@/lib/oauth/metadata";
import { withoutOwnResource } from "@/lib/oauth/resource";
import type { ErrorCode } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { consume, type RateLimit } from "@/lib/platform/rate-limit";
import { asFailure, errorReply, jsonReply } from "./error-reply";
import { type RouteHandler, routeHandler, type WholeReply } from "./outgoing";
import { peerAddress } from "./peer-address";
import { readText } from "./read-body";
import { requireUsersSignIn } from "./user-session";
import { serveVisit } from "./visit";

/** A whole office may be behind one address, and begin at once. */
export const REGISTRATIONS: RateLimit = {
  name: "registrations from this address",
  points: 300,
  seconds: 600,
};

/** None of them reads a cookie, so a client in a page of any origin may call them. */
const CORS = {
  "access-control-allow-origin": "*",
  "access-control-allow-methods": "GET, POST",
  "access-control-allow-headers": "authorization, *",
  "access-control-expose-headers": "retry-after, www-authenticate",
};

const OAUTH_ERRORS: Partial<Record<ErrorCode, string>> = {
  rate_limited: "too_many_requests",
  service_unavailable: "temporarily_unavailable",
  internal: "server_error",
};

type Answer = (ctx: Platform, request: Request) => Promise<WholeReply> | WholeReply;

function endpoint(path: string, answer: Answer): RouteHandler {
  return routeHandler((request) =>
    serveVisit(request, path, async ({ platform: ctx, headers }) => {
      Object.assign(headers, CORS, { "cache-control": "no-store" });
      requireUsersSignIn(ctx);
      if (request.method === "OPTIONS") return new Response(null, { status: 204 });
      try {
        return await answer(ctx, request);
      } catch (error) {
        const failure = asFailure(error, ctx.log);
        const code = OAUTH_ERRORS[failure.code] ?? "invalid_request";
        const whole = JSON.stringify({ error: code, error_description: failure.message });
        return { ...errorReply(failure), whole };
      }
    }),
  );
}

async function passOn(
  ctx: Platform,
  { headers }: Request,
  path: string,
  body: string,
): Promise<WholeReply> {
  const { koa, refusal, failure } = await askProvider(ctx, {
    from: peerAddress(ctx.config, headers),
    path,
    body,
    headers: {
      "content-type": headers.get("content-type") ?? undefined,
      authorization: headers.get("authorization") ?? undefined,
    },
  });
  // A client that is told it is invalid throws its tokens away, so a passing fault must not say so.
  if (failure && failure.code !== "invalid_request") throw failure;
  const why = refusal?.error_detail ?? refusal?.error;
  if (why) ctx.log.info({ path, why }, "a client was refused");
  const reply = jsonReply(koa.body || {}, koa.status);
  const challenge = koa.response.get("www-authenticate");
  if (challenge) reply.headers["www-authenticate"] = challenge;
  return reply;
}

export const serveServerMetadata = endpoint("/.well-known/oauth-authorization-server", (ctx) =>
  jsonReply(serverMetadata(ctx.config), 200),
);

export const serveRegistration = endpoint(ENDPOINTS.registration, async (ctx, request) => {
  await consume(ctx, REGISTRATIONS, peerAddress(ctx.config, request.headers));
  return passOn(ctx, request, ENDPOINTS.registration, await readText(request, MOST_METADATA_BYTES));
});

export const serveToken = endpoint(ENDPOINTS.token, async (ctx, request) => {
  const sent = new URLSearchParams(await readText(request, MOST_METADATA_BYTES));
  // A client repeats the scope that it first asked for, which was ignored then too.
  sent.delete("scope");
  return passOn(ctx, request, ENDPOINTS.token, String(withoutOwnResource(ctx.config, sent)));
});

export const serveRevocation = endpoint(ENDPOINTS.revocation, async (ctx, request) =>
  passOn(ctx, request, ENDPOINTS.revocation, await readText(request, MOST_METADATA_BYTES)),
);
