import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { serve } from "@hono/node-server";
import { serveMcp } from "@/lib/mcp/serve-mcp";
import { openPlatform, publishPlatform } from "@/lib/platform/platform";
import { beginStopping } from "@/lib/platform/stopping";
import type { TestNode } from "./test-node";

/**
 * A second node in this process, which shares only the database with `first`, and an MCP endpoint that
 * gives each POST to the other node than the one before.
 */
export async function startSecondNode(first: TestNode) {
  const ctx = await openPlatform(first.ctx.config, first.ctx.log);
  const nodes = [first.ctx, ctx];
  let posts = 0;
  function fetch(request: Request): Promise<Response> {
    // A handler takes its node before it first waits.
    publishPlatform(nodes[request.method === "POST" ? posts++ % 2 : 0]);
    const response = serveMcp(request, { params: Promise.resolve({}) });
    publishPlatform(first.ctx);
    return response;
  }
  const http = serve({ fetch, hostname: "127.0.0.1", port: 0, overrideGlobalObjects: false });
  await once(http, "listening");
  return {
    ctx,
    roundRobinUrl: `http://127.0.0.1:${(http.address() as AddressInfo).port}`,
    /** Gives the next POST to this node. */
    takeNext() {
      posts = 1;
    },
    async stop() {
      beginStopping(ctx);
      http.close().closeAllConnections();
      await ctx.close();
    },
  };
}
