import { type Outgoing, type RouteHandler, routeHandler } from "@/lib/api/outgoing";
import { serveVisit, type Visit } from "@/lib/api/visit";
import { isFailure, searchOnly } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { awaitTurnToRead, charged } from "@/lib/platform/turns";
import { answerCall } from "./in-flight/answer-call";
import { hearClient } from "./in-flight/hear-client";
import { modesDeclared, newSessionId } from "./in-flight/session-id";
import { identify } from "./mcp-caller";
import { payerOfCaller } from "./peer";
import { challengeOf } from "./protected-resource";
import { createServer } from "./server";
import { checkHost } from "./transport/check-host";
import { exchange } from "./transport/exchange";

async function answer({ platform, open }: Visit, request: Request): Promise<Outgoing> {
  if (platform.config.TOOLCRIB_ROLE === "discovery") {
    throw searchOnly();
  }
  const arrivedAt = performance.now();
  const ctx = await open();
  const caller = await identify(ctx, request);
  const peer = { caller, request, arrivedAt };
  await awaitTurnToRead(ctx, payerOfCaller(caller), request);
  ctx.log = ctx.log.child({ requestId: ctx.requestId });
  return exchange(request, {
    parse: (text) => charged(ctx, () => parseJson(text)),
    createServer: (mask) => createServer(ctx, peer, mask),
    answerCall: (call) => answerCall(ctx, peer, call),
    sessionIdFor: (capabilities) => newSessionId(ctx, modesDeclared(capabilities)),
    hear: (message) => hearClient(ctx, peer, message),
  });
}

/** For a client that runs in a page whose origin has passed `checkHost`. */
function corsHeaders({ headers }: Request): Record<string, string> {
  const origin = headers.get("origin");
  if (!origin) return {};
  return {
    "access-control-allow-origin": origin,
    "access-control-allow-methods": "GET, POST, DELETE",
    "access-control-allow-headers": headers.get("access-control-request-headers") ?? "",
    "access-control-expose-headers": "mcp-session-id, www-authenticate, x-request-id",
    vary: "origin",
  };
}

/** The MCP endpoint, for every HTTP method. */
export const serveMcp: RouteHandler = routeHandler((request) =>
  serveVisit(request, "/api/mcp", async (visit) => {
    const { config } = visit.platform;
    checkHost(config, request.headers);
    Object.assign(visit.headers, corsHeaders(request));
    if (request.method === "OPTIONS") return new Response(null, { status: 204 });
    return answer(visit, request).catch((error: unknown) => {
      if (isFailure(error, "unauthenticated")) {
        visit.headers["www-authenticate"] = challengeOf(config, request);
      }
      throw error;
    });
  }),
);
