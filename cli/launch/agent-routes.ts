import { getRequestListener } from "@hono/node-server";
import { RESPONSE_ALREADY_SENT } from "@hono/node-server/utils/response";
import { POST as mcp } from "@/app/api/mcp/route";
import { POST as call } from "@/app/api/v1/runs/[id]/calls/route";
import { POST as read } from "@/app/api/v1/runs/[id]/results/[resultId]/route";
import { POST as search } from "@/app/api/v1/runs/[id]/search/route";
import { POST as startRun } from "@/app/api/v1/runs/route";
import type { RouteHandler } from "@/lib/api/outgoing";
import type { Handler } from "./http-server";

const ROUTES: [RegExp, RouteHandler][] = [
  [/^\/api\/mcp$/, mcp],
  [/^\/api\/v1\/runs\/(?<id>\w+)\/calls$/, call],
  [/^\/api\/v1\/runs\/(?<id>\w+)\/search$/, search],
  [/^\/api\/v1\/runs\/(?<id>\w+)\/results\/(?<resultId>\w+)$/, read],
  [/^\/api\/v1\/runs$/, startRun],
];

/**
 * Calls the handlers of the agents' routes without Next, whose routing would cost more than all the
 * rest of a call. Only a plain POST comes this way; Next takes any other to the same handlers.
 */
export function withAgentRoutes(next: Handler): Handler {
  const routes = ROUTES.map(([pattern, handler]) => ({
    pattern,
    listener: getRequestListener(
      async (request, { incoming, outgoing }) => {
        const params = Promise.resolve(pattern.exec(incoming.url ?? "")?.groups);
        const reply = await handler.serve(request, { params });
        if (!("whole" in reply)) return reply;
        const length = Buffer.byteLength(reply.whole);
        outgoing.writeHead(reply.status, { ...reply.headers, "content-length": length });
        outgoing.end(reply.whole);
        return RESPONSE_ALREADY_SENT;
      },
      { hostname: "localhost", overrideGlobalObjects: false },
    ),
  }));
  return (request, response) => {
    const { method, url = "" } = request;
    const route = method === "POST" ? routes.find(({ pattern }) => pattern.test(url)) : undefined;
    return (route?.listener ?? next)(request, response);
  };
}
