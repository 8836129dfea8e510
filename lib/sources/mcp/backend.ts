import type { Binding } from "@/lib/catalog/definition";
import type { Backend, BackendHooks, DispatchOutcome } from "@/lib/sources/backend";
import type { McpSource, StdioSource } from "@/lib/sources/config";
import { openCredentials } from "@/lib/sources/http/credentials";
import { reasonOf } from "@/lib/sources/http/network-error";
import { allowedOnly } from "./allow-list";
import { httpCallRequest, stdioCallRequest } from "./call-request";
import { connectHttp } from "./connect-http";
import { connectStdio } from "./connect-stdio";
import { type Connection, harmlessRequest, openConnection } from "./connection";
import { listTools } from "./list-tools";
import { toOutcome } from "./to-outcome";

// `npx` and `uvx` may have to download the server first.
const MIN_PROCESS_START_MS = 120_000;

/** `at` is what the tools' bindings say, for a source that is served through this one. */
export function openMcpBackend(
  config: McpSource | StdioSource,
  hooks: BackendHooks,
  at: Pick<Binding, "type" | "url"> = { type: "mcp", url: addressOf(config) },
): Backend {
  const connection = connectionFor(config, hooks);
  return {
    list: async () => allowedOnly(await listTools(connection, at), config.tools),

    async call(dispatch) {
      const { type, url } = dispatch.definition.binding;
      if (type !== at.type || url !== at.url) {
        return { kind: "not_sent", reason: "the source has moved since this version was listed" };
      }
      return connection
        .call(({ modern }) =>
          "url" in config ? httpCallRequest(dispatch, modern) : stdioCallRequest(dispatch),
        )
        .then(
          ({ reply }) => toOutcome(reply),
          (error: unknown): DispatchOutcome => ({ kind: "not_sent", reason: reasonOf(error) }),
        );
    },

    probe: () =>
      connection.request(harmlessRequest).then(
        ({ reply }) => reply.kind === "result" || reply.kind === "rpc_error",
        () => false,
      ),

    close: connection.close,
  };
}

/** Leaves out a URL's query and a program's arguments, where secrets are often passed. */
function addressOf(config: McpSource | StdioSource): string {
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
      connect: (signal) => connectHttp(config, credentials, signal),
      connectTimeoutMs: timeoutMs,
      timeoutMs,
      hooks,
    });
  }
  return openConnection({
    connect: (signal) => connectStdio(config, signal),
    connectTimeoutMs: Math.max(timeoutMs, MIN_PROCESS_START_MS),
    timeoutMs,
    hooks,
  });
}
