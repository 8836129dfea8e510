import { type Outgoing, type RouteHandler, routeHandler } from "@/lib/api/outgoing";
import { serveVisit, type Visit } from "@/lib/api/visit";
import { isFailure, searchOnly } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { awaitTurnToRead, charged } from "@/lib/platform/turns";
import { payerOf } from "@/lib/runs/owners-run";
import { answerCall } from "./answer-call";
import { checkHost } from "./check-host";
import { exchange } from "./exchange";
import { identify } from "./mcp-caller";
import { challengeOf } from "./protected-resource";
import { createServer } from "./server";

async function answer({ platform, open }: Visit, request: Request): Promise<Outgoing> {
  if (platform.config.TOOLCRIB_ROLE === "discovery") {
    throw searchOnly();
  }
  const ctx = await open();
  const caller = await identify(ctx, request);
  const payer = "run" in caller ? payerOf(caller.run) : caller.holder.principal;
  await awaitTurnToRead(ctx, payer, request);
  ctx.log = ctx.log.child({ requestId: ctx.requestId });
  return exchange(request, {
    parse: (text) => charged(ctx, () => parseJson(text)),
    createServer: (mask) => createServer(ctx, caller, mask),
    answerCall: (call) => answerCall(ctx, caller, call),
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
    "access-control-expose-headers": "www-authenticate, x-request-id",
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
