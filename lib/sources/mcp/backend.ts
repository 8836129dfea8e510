import type { Binding } from "@/lib/catalog/definition";
import { reasonOf } from "@/lib/platform/network-error";
import type { Backend, BackendHooks, Dispatch } from "@/lib/sources/backend";
import type { McpSource, StdioSource } from "@/lib/sources/config";
import { contextHeaders } from "@/lib/sources/http/context-headers";
import { openCredentials } from "@/lib/sources/http/credentials";
import { allowedOnly } from "./allow-list";
import { connectHttp } from "./connect-http";
import { type Connection, harmlessRequest, openConnection } from "./connection";
import { listTools } from "./list-tools";
import { encodeParam, mirroredHeaders } from "./mirrored-headers";
import type { McpRequest, Session } from "./session";
import { connectStdio } from "./stdio";
import { toOutcome } from "./to-outcome";
import type { Reply } from "./transport";

// `npx` and `uvx` may have to download the server first.
const MIN_PROCESS_START_MS = 120_000;

/** `at` is what the tools' bindings say, for a source that is served through this one. */
export function openMcpBackend(
  config: McpSource | StdioSource,
  hooks: BackendHooks,
  at: Pick<Binding, "type" | "url"> = { type: "mcp", url: addressOf(config) },
): Backend {
  const connection = connectionFor(config, hooks);
  const callRequest = "url" in config ? httpCall : stdioCall;
  return {
    list: async () => allowedOnly(await listTools(connection, at), config.tools),

    async call(dispatch) {
      const { type, url } = dispatch.definition.binding;
      if (type !== at.type || url !== at.url) {
        return { kind: "not_sent", reason: "the source has moved since this version was listed" };
      }
      let reply: Reply;
      try {
        ({ reply } = await connection.call((session) => callRequest(dispatch, session), dispatch));
      } catch (error) {
        return { kind: "not_sent", reason: reasonOf(error) };
      }
      return toOutcome(reply);
    },

    probe: () =>
      connection.request(harmlessRequest).then(
        ({ reply }) => reply.kind === "result" || reply.kind === "rpc_error",
        () => false,
      ),

    close: connection.close,
  };
}

/** Over stdio there are no headers, so what we say about a call travels in `_meta`. */
function stdioCall(dispatch: Dispatch): McpRequest {
  const { definition, context, idempotencyKey, traceparent } = dispatch;
  const params = { name: definition.binding.operation, arguments: dispatch.arguments };
  const meta = {
    "toolcrib/context": context,
    ...(idempotencyKey && { "toolcrib/idempotency-key": idempotencyKey }),
    ...(traceparent && { traceparent }),
  };
  return { method: "tools/call", params, meta };
}

function httpCall(dispatch: Dispatch, { modern }: Session): McpRequest {
  const { definition, traceparent } = dispatch;
  const params = { name: definition.binding.operation, arguments: dispatch.arguments };
  const headers = contextHeaders(dispatch);
  if (modern) {
    headers["mcp-name"] = encodeParam(params.name);
    mirroredHeaders(definition.inputSchema, params.arguments, headers);
  }
  return { method: "tools/call", params, meta: traceparent ? { traceparent } : undefined, headers };
}

/** Leaves out a URL's query and a program's arguments, where secrets are often passed. */
export function addressOf(config: McpSource | StdioSource): string {
  if (!("url" in config)) return config.command;
  const { origin, pathname } = new URL(config.url);
  return origin + pathname;
}

/** The server's canonical URI, as MCP's authorization defines it. */
function resourceOf(config: McpSource): string {
  const { origin, pathname } = new URL(config.url);
  return pathname === "/" ? origin : origin + pathname;
}

function connectionFor(config: McpSource | StdioSource, hooks: BackendHooks): Connection {
  const { timeoutMs } = config;
  if ("url" in config) {
    const credentials = openCredentials(config, resourceOf(config));
    return openConnection({
      connect: (sessionHooks, patience) => connectHttp(config, credentials, sessionHooks, patience),
      connectTimeoutMs: timeoutMs,
      timeoutMs,
      hooks,
    });
  }
  return openConnection({
    connect: (sessionHooks, patience) => connectStdio(config, sessionHooks, patience),
    connectTimeoutMs: Math.max(timeoutMs, MIN_PROCESS_START_MS),
    timeoutMs,
    hooks,
  });
}
