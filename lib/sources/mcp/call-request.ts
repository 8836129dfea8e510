import type { JsonObject } from "@/lib/platform/json";
import type { Dispatch } from "@/lib/sources/backend";
import { contextHeaders } from "@/lib/sources/http/context-headers";
import { mirroredHeaders } from "./mirrored-headers";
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
