// Nearly all that agents send is one plain `tools/call`. The SDK's server and transport would cost more
// than the rest of such a call, so it goes without them. Anything else, and anything amiss, is theirs.
import {
  type CallToolRequestParams,
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  isSpecType,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import { isJsonObject, type JsonObject } from "@/lib/platform/json";

export interface LoneCall {
  id: RequestId;
  params: CallToolRequestParams;
  revision: string;
  /** Those that the request itself declares, as one of 2026-07-28 does. */
  capabilities?: ClientCapabilities;
}

/** The revision in which each request says in its `_meta` who sends it. */
export const MODERN = "2026-07-28";

const ENVELOPE = [PROTOCOL_VERSION_META_KEY, CLIENT_INFO_META_KEY, CLIENT_CAPABILITIES_META_KEY];

function isId(id: unknown): id is RequestId {
  return typeof id === "string" || Number.isSafeInteger(id);
}

function hasOnly(value: unknown, keys: string[]): value is JsonObject {
  return isJsonObject(value) && Object.keys(value).every((key) => keys.includes(key));
}

function arePlain(params: unknown, reserved: string[]): params is CallToolRequestParams {
  if (!hasOnly(params, ["name", "arguments", "_meta"])) return false;
  const { name, arguments: args = {}, _meta: meta = {} } = params;
  return (
    typeof name === "string" &&
    isJsonObject(args) &&
    isJsonObject(meta) &&
    (meta.progressToken === undefined || isId(meta.progressToken)) &&
    Object.keys(meta).every(
      (key) => !key.startsWith("io.modelcontextprotocol/") || reserved.includes(key),
    )
  );
}

function fitsModern(headers: Headers, { name, _meta }: CallToolRequestParams): boolean {
  const meta = _meta ?? {};
  const client = meta[CLIENT_INFO_META_KEY];
  return (
    headers.get("mcp-method") === "tools/call" &&
    headers.get("mcp-name") === name &&
    meta[PROTOCOL_VERSION_META_KEY] === MODERN &&
    isSpecType.ClientCapabilities(meta[CLIENT_CAPABILITIES_META_KEY]) &&
    (client === undefined || isSpecType.Implementation(client))
  );
}

export function loneCallOf({ headers }: Request, body: unknown): LoneCall | undefined {
  const revision = headers.get("mcp-protocol-version") ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION;
  const isModern = revision === MODERN;
  const accept = headers.get("accept") ?? "";
  if (!hasOnly(body, ["jsonrpc", "id", "method", "params"])) return undefined;
  const { jsonrpc, id, method, params } = body;
  const isLone =
    accept.includes("application/json") &&
    accept.includes("text/event-stream") &&
    jsonrpc === "2.0" &&
    method === "tools/call" &&
    isId(id) &&
    arePlain(params, isModern ? ENVELOPE : []) &&
    (isModern ? fitsModern(headers, params) : SUPPORTED_PROTOCOL_VERSIONS.includes(revision));
  if (!isLone) return undefined;
  const capabilities = params._meta?.[CLIENT_CAPABILITIES_META_KEY] as LoneCall["capabilities"];
  return { id, params, revision, capabilities };
}
