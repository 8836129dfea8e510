import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import type { Dispatch } from "@/lib/sources/backend";
import { contextHeaders } from "@/lib/sources/http/context-headers";
import type { McpRequest } from "./session";

/** Over stdio there are no headers, so what we say about a call travels in `_meta`. */
export function stdioCallRequest(dispatch: Dispatch): McpRequest {
  const { context, idempotencyKey, traceparent } = dispatch;
  const _meta = {
    "toolcrib/context": context,
    ...(idempotencyKey && { "toolcrib/idempotency-key": idempotencyKey }),
    ...(traceparent && { traceparent }),
  };
  return { method: "tools/call", params: { ...callParams(dispatch), _meta } };
}

export function httpCallRequest(dispatch: Dispatch, modern: boolean): McpRequest {
  const headers = {
    ...(modern && mirroredHeaders(dispatch.definition.inputSchema, dispatch.arguments)),
    ...contextHeaders(dispatch),
  };
  const { traceparent } = dispatch;
  const params = { ...callParams(dispatch), ...(traceparent && { _meta: { traceparent } }) };
  return { method: "tools/call", params, headers };
}

function callParams(dispatch: Dispatch): JsonObject {
  return { name: dispatch.definition.binding.operation, arguments: dispatch.arguments };
}

/** Since 2026-07-28, an argument marked `x-mcp-header` must also be sent as a header. */
function mirroredHeaders(
  schema: Json | undefined,
  value: Json | undefined,
): Record<string, string> {
  if (!isJsonObject(schema) || value == null || Array.isArray(value)) return {};
  if (!isJsonObject(value)) {
    const name = schema["x-mcp-header"];
    if (typeof name !== "string") return {};
    return { [`mcp-param-${name.toLowerCase()}`]: encodeParam(String(value)) };
  }
  const { properties } = schema;
  if (!isJsonObject(properties)) return {};
  return Object.assign(
    {},
    ...Object.entries(value).map(([key, inner]) => mirroredHeaders(properties[key], inner)),
  );
}

/** MCP's encoding for text that a header cannot carry as it is. */
function encodeParam(text: string): string {
  const plain =
    /^[\x20-\x7e]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
