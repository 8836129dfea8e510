import {
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  INTERNAL_ERROR,
  INVALID_REQUEST,
  isInputRequiredResult,
  ProtocolError,
  Server,
  type ServerContext,
  type ServerOptions,
} from "@modelcontextprotocol/server";
import { asFailure, envelopeOf, HTTP_STATUS } from "@/lib/api/error-reply";
import type { RequestContext } from "@/lib/platform/request";
import manifest from "@/package.json";
import { answerCall } from "./in-flight/answer-call";
import { listTools } from "./list-tools";
import { observeOperation } from "./observe-operation";
import type { Peer } from "./peer";
import type { Mask } from "./transport/exchange";

const INSTRUCTIONS =
  "Most tools here are not listed. Before you say that something cannot be done, describe it to search_tools, then run what it finds with execute_tool.";

export const SERVER_INFO = { name: "toolcrib", title: "Toolcrib", version: manifest.version };

const OPTIONS: ServerOptions = {
  capabilities: { tools: {} },
  instructions: INSTRUCTIONS,
  // Short, because nothing tells a client when its list has changed.
  cacheHints: { "tools/list": { ttlMs: 60_000, cacheScope: "private" } },
};

/** The MCP server for one request. It keeps nothing, so any node can take the next. */
export function createServer(ctx: RequestContext, peer: Peer, mask: Mask): Server {
  const server = new Server(SERVER_INFO, OPTIONS);

  // After `initialize`, a client of 2025 names its revision in a header, which 2025-03-26 lacked.
  const revisionOf = ({ http }: ServerContext): string =>
    server.getNegotiatedProtocolVersion() ??
    http?.req?.headers.get("mcp-protocol-version") ??
    DEFAULT_NEGOTIATED_PROTOCOL_VERSION;

  server.setRequestHandler("tools/list", (_request, context) =>
    observeOperation(
      ctx,
      { request: context.mcpReq, revision: revisionOf(context) },
      async (observed) => {
        try {
          return { tools: mask(await listTools(observed, peer.caller)) };
        } catch (error) {
          const failure = asFailure(error, ctx.log);
          const code = HTTP_STATUS[failure.code] < 500 ? INVALID_REQUEST : INTERNAL_ERROR;
          throw new ProtocolError(code, failure.message, mask(envelopeOf(failure)));
        }
      },
    ),
  );

  server.setRequestHandler("tools/call", async ({ params }, context) => {
    const { id, signal, requestState, inputResponses } = context.mcpReq;
    const result = await answerCall(ctx, peer, {
      id,
      params,
      signal,
      revision: revisionOf(context),
      capabilities: server.getClientCapabilities(),
      requestState: requestState<string>(),
      inputResponses,
      send(message) {
        server.transport?.send(mask(message), { relatedRequestId: id }).catch(() => undefined);
      },
    });
    if (isInputRequiredResult(result)) return mask(result);
    // Older revisions take only an object as `structuredContent`; the projection wraps anything else.
    return server.projectCallToolResult(mask(result), undefined);
  });
  return server;
}
