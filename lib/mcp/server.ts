import {
  INTERNAL_ERROR,
  INVALID_REQUEST,
  ProtocolError,
  Server,
} from "@modelcontextprotocol/server";
import { asFailure, envelopeOf, HTTP_STATUS } from "@/lib/api/error-reply";
import type { RequestContext } from "@/lib/platform/request";
import manifest from "@/package.json";
import { callMcpTool } from "./call-mcp-tool";
import type { Mask } from "./exchange";
import { listTools } from "./list-tools";
import type { McpCaller } from "./mcp-caller";

const INSTRUCTIONS =
  "Most tools here are not listed. Before you say that something cannot be done, describe it to search_tools, then run what it finds with execute_tool.";

// Short, because nothing tells a client when its list has changed.
const LIST_TTL_MS = 60_000;

/** The MCP server for one request. It keeps no session, so any node can take the next. */
export function createServer(ctx: RequestContext, caller: McpCaller, mask: Mask): Server {
  const server = new Server(
    { name: "toolcrib", title: "Toolcrib", version: manifest.version },
    {
      capabilities: { tools: {} },
      instructions: INSTRUCTIONS,
      cacheHints: { "tools/list": { ttlMs: LIST_TTL_MS, cacheScope: "private" } },
    },
  );

  server.setRequestHandler("tools/list", async () => {
    try {
      return { tools: mask(await listTools(ctx, caller)) };
    } catch (error) {
      const failure = asFailure(error, ctx.log);
      const code = HTTP_STATUS[failure.code] < 500 ? INVALID_REQUEST : INTERNAL_ERROR;
      throw new ProtocolError(code, failure.message, mask(envelopeOf(failure)));
    }
  });

  // Older revisions take only an object as `structuredContent`; the projection wraps anything else.
  server.setRequestHandler("tools/call", async ({ params }) =>
    server.projectCallToolResult(mask(await callMcpTool(ctx, caller, params)), undefined),
  );
  return server;
}
