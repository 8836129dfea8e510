import { CLIENT_CAPABILITIES_META_KEY } from "@modelcontextprotocol/client";
import type { JsonObject } from "@/lib/platform/json";
import type { Dispatch } from "@/lib/sources/backend";
import { contextHeaders } from "@/lib/sources/http/context-headers";
import { capabilitiesFor } from "./handshake";
import { encodeParam, mirroredHeaders } from "./mirrored-headers";
import type { Session } from "./session";
import type { McpRequest } from "./transport";

export type Way = "http" | "stdio";

/** Over stdio there are no headers, so what we say about a call travels in `_meta`. */
export function aboutCall(dispatch: Dispatch, way: Way): Pick<McpRequest, "meta" | "headers"> {
  const { context, idempotencyKey, traceparent } = dispatch;
  if (way === "http") {
    return { meta: traceparent ? { traceparent } : undefined, headers: contextHeaders(dispatch) };
  }
  const meta = {
    "toolcrib/context": context,
    ...(idempotencyKey && { "toolcrib/idempotency-key": idempotencyKey }),
    ...(traceparent && { traceparent }),
  };
  return { meta };
}

export function callRequest(dispatch: Dispatch, { modern }: Session, way: Way): McpRequest {
  const { definition, canAsk, resumed } = dispatch;
  const name = definition.binding.operation;
  const params: JsonObject = { name, arguments: dispatch.arguments };
  let { meta, headers } = aboutCall(dispatch, way);
  if (modern && headers) {
    headers["mcp-name"] = encodeParam(name);
    mirroredHeaders(definition.inputSchema, dispatch.arguments, headers);
  }
  if (modern && canAsk?.length) {
    meta = { ...meta, [CLIENT_CAPABILITIES_META_KEY]: capabilitiesFor(canAsk) };
  }
  if (resumed && Object.keys(resumed.answers).length > 0) params.inputResponses = resumed.answers;
  if (resumed?.state !== undefined) params.requestState = resumed.state;
  return { method: "tools/call", params, meta, headers };
}
