import {
  ProtocolError,
  type Result,
  type ServerContext,
  TRACEPARENT_META_KEY,
} from "@modelcontextprotocol/server";
import { unmaskValue } from "@/lib/platform/json";
import type { RequestContext, RequestNotes } from "@/lib/platform/request";
import { readTraceparent, startSpan, traceIdOf } from "@/lib/platform/telemetry/spans";
import { cutText } from "@/lib/platform/text";
import { isMetaTool } from "@/lib/runs/meta-tools";

export interface Operation {
  request: Pick<ServerContext["mcpReq"], "method" | "id" | "_meta">;
  revision: string;
  /** The name in a `tools/call`. */
  tool?: string;
}

/**
 * Does an MCP request's work in a span, as OpenTelemetry's conventions for MCP describe it. One
 * connection carries many conversations, so `_meta.traceparent` outranks the HTTP header.
 */
export async function observeOperation<Answer extends Result>(
  ctx: RequestContext,
  { request: { method, id, _meta }, revision, tool }: Operation,
  work: (ctx: RequestContext) => Promise<Answer>,
): Promise<Answer> {
  const callers = readTraceparent(_meta?.[TRACEPARENT_META_KEY]);
  const parent = callers ?? ctx.traceparent;
  const link = callers && ctx.traceparent;
  const span = startSpan(ctx, { name: method, kind: "request", parent, link });
  // Its own, because the requests of a batch run side by side.
  const notes: RequestNotes = callers ? { traceId: traceIdOf(callers) } : {};
  let rpcCode: string | undefined;
  let errorType: string | undefined;
  try {
    const answer = await work({ ...ctx, notes, traceparent: span?.traceparent ?? parent });
    if (answer.isError) errorType = "tool_error";
    return answer;
  } catch (error) {
    rpcCode = error instanceof ProtocolError ? String(error.code) : undefined;
    errorType = rpcCode ?? "_OTHER";
    throw error;
  } finally {
    Object.assign(ctx.notes ?? {}, notes);
    // Until it is found in the snapshot, a tool's name is only what the caller typed.
    const isKnown = isMetaTool(tool) || notes.tool;
    const name = isKnown ? tool : undefined;
    span?.end(
      {
        "mcp.method.name": method,
        "mcp.protocol.version": revision,
        "jsonrpc.request.id": cutText(String(unmaskValue(id)), 100),
        "gen_ai.operation.name": tool === undefined ? undefined : "execute_tool",
        "gen_ai.tool.name": name,
        "network.transport": "tcp",
        "network.protocol.name": "http",
        "rpc.response.status_code": rpcCode,
        "error.type": errorType,
        "toolcrib.run.id": notes.runId,
      },
      errorType !== undefined,
      name && `${method} ${name}`,
    );
  }
}
