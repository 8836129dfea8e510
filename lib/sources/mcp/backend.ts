import type { Binding } from "@/lib/catalog/definition";
import { guardedAgent } from "@/lib/platform/address-guard";
import { boundedCache, IDLE_MS } from "@/lib/platform/cache";
import { isFailure } from "@/lib/platform/errors";
import { reasonOf } from "@/lib/platform/network-error";
import {
  type Backend,
  type BackendHooks,
  type Connection,
  type Dispatch,
  type DispatchOutcome,
  RECONFIGURED,
} from "@/lib/sources/backend";
import type { McpSource, StdioSource } from "@/lib/sources/config";
import { type Credentials, openCredentials } from "@/lib/sources/http/credentials";
import { knock } from "@/lib/sources/http/knock";
import { namedAsSecret, secretsInQuery } from "@/lib/sources/http/secret-values";
import { allowedOnly } from "./allow-list";
import { barePing, resourceOf } from "./authorization";
import { aboutCall, callRequest, type Way } from "./call-request";
import { openCallersChannels } from "./callers-channels";
import { type Channel, harmlessRequest } from "./channel";
import { openChannelPool } from "./channel-pool";
import { connectHttp, type OlderServers } from "./connect-http";
import { converse, type Waiter } from "./converse";
import { listTools } from "./list-tools";
import { connectStdio } from "./stdio";
import { codesOf, toOutcome } from "./to-outcome";
import type { Reply } from "./transport";

// `npx` and `uvx` may have to download the server first.
const MIN_PROCESS_START_MS = 120_000;

const UNCONNECTED = {
  kind: "not_sent",
  reason: "it refused the connection's credential",
  unconnected: true,
} as const;

type At = Pick<Binding, "type" | "url">;

/** `at` is what the tools' bindings say, for a source that is served through this one. */
export function openMcpBackend(
  config: McpSource | StdioSource,
  hooks: BackendHooks,
  at: At = { type: "mcp", url: addressOf(config) },
): Backend {
  const { channel, secrets } = ownChannel(config, hooks);
  const backend: Backend = {
    list: async () => allowedOnly(await listTools(channel, at), config.tools),
    call: (dispatch) =>
      dispatch.connection
        ? Promise.resolve(RECONFIGURED)
        : callOver(channel, at, dispatch, "url" in config ? "http" : "stdio"),
    probe: () =>
      channel.request(harmlessRequest).then(
        ({ reply }) => reply.kind === "result" || reply.kind === "rpc_error",
        () => false,
      ),
    secrets,
    close: channel.close,
  };
  const whole =
    "url" in config && config.connections ? asEachUser(backend, config, hooks, at) : backend;
  if (config.elicitation !== false) return whole;
  return { ...whole, call: (dispatch) => whole.call({ ...dispatch, canAsk: undefined }) };
}

/** The source's own session is left to list, and each connection calls in one of its own. */
function asEachUser(own: Backend, config: McpSource, hooks: BackendHooks, at: At): Backend {
  const older: OlderServers = boundedCache("olderMcpServers", { max: 1000, ttl: IDLE_MS });
  // What one user's session is told says nothing of the listing, and would let them force syncs.
  const deaf = { ...hooks, onListChanged() {} };
  const pool = openChannelPool(({ baseUrl, credentials }: Connection) =>
    httpChannel({ ...config, url: baseUrl ?? addressOf(config) }, credentials, deaf, older),
  );
  return {
    list: async (as) =>
      as ? allowedOnly(await listTools(pool.channelOf(as), at), config.tools) : own.list(),
    async call(dispatch) {
      const { connection } = dispatch;
      if (!connection) return RECONFIGURED;
      const outcome = await callOver(pool.channelOf(connection), at, dispatch, "http");
      // A tenant's own server may run another release than the one that is listed.
      return connection.baseUrl && outcome.kind === "answered"
        ? { ...outcome, stale: false }
        : outcome;
    },
    async probe(_, baseUrl = config.url) {
      const agent = guardedAgent();
      const request = { ...barePing(), url: new URL(baseUrl) };
      return knock(agent, request, config.timeoutMs).finally(() => agent.destroy());
    },
    secrets: own.secrets,
    sessions: pool,
    close: async () => void (await Promise.all([own.close(), pool.closeAll()])),
  };
}

async function callOver(
  channel: Channel,
  at: At,
  dispatch: Dispatch,
  way: Way,
): Promise<DispatchOutcome> {
  const { type, url } = dispatch.definition.binding;
  if (type !== at.type || url !== at.url) {
    return { kind: "not_sent", reason: "the source has moved since this version was listed" };
  }
  async function send(waiter: Waiter): Promise<DispatchOutcome> {
    try {
      const { reply } = await channel.call(
        (session) => callRequest(dispatch, session, way),
        waiter,
      );
      const outcome = refusalOfUser(dispatch, reply) ?? toOutcome(reply, dispatch);
      return { ...outcome, ...codesOf(reply) };
    } catch (error) {
      const unsent = refusalOfUser(dispatch, error) ?? {
        kind: "not_sent",
        reason: reasonOf(error),
      };
      // A handshake that was refused has the refusal as its cause.
      return { ...unsent, ...(isFailure(error) && codesOf(error.cause as Reply | undefined)) };
    }
  }
  return converse(dispatch, send, (context) => aboutCall({ ...dispatch, context }, way).headers);
}

/** In MCP, 401 always means that the credential will not do. `ended` is a reply or a failure. */
function refusalOfUser(dispatch: Dispatch, ended: unknown): DispatchOutcome | undefined {
  if (!dispatch.connection || !ended) return undefined;
  const {
    status,
    scopes = [],
    cause,
  } = ended as { status?: number; scopes?: string[]; cause?: unknown };
  if (status === 401 || isFailure(ended, "connection_required")) return UNCONNECTED;
  const asked = dispatch.connection.scopes;
  // To ask again for what the user has already declined would only go round in circles.
  if (asked && scopes.some((scope) => !asked.includes(scope))) {
    return { ...UNCONNECTED, scopes: [...asked, ...scopes] };
  }
  return refusalOfUser(dispatch, cause);
}

/** Leaves out a URL's query and a program's arguments, where secrets are often passed. */
export function addressOf(config: McpSource | StdioSource): string {
  if (!("url" in config)) return config.command;
  const { origin, pathname } = new URL(config.url);
  return origin + pathname;
}

function ownChannel(
  config: McpSource | StdioSource,
  hooks: BackendHooks,
): Pick<Backend, "secrets"> & { channel: Channel } {
  if (!("url" in config)) {
    const secrets = (): string[] => namedAsSecret(Object.entries(config.env ?? {}));
    return { channel: stdioChannel(config, hooks), secrets };
  }
  const credentials = openCredentials(config, resourceOf(config.url));
  return {
    channel: httpChannel(config, credentials, hooks),
    secrets: () => [...credentials.secrets(), ...secretsInQuery(config.url)],
  };
}

function httpChannel(
  config: McpSource,
  credentials: Credentials,
  hooks: BackendHooks,
  older?: OlderServers,
): Channel {
  const { timeoutMs, elicitation } = config;
  return openCallersChannels({
    connect: (sessionHooks, patience) =>
      connectHttp(config, credentials, sessionHooks, patience, older),
    connectTimeoutMs: timeoutMs,
    timeoutMs,
    hooks,
    elicitation,
    of: "sessions",
  });
}

function stdioChannel(config: StdioSource, hooks: BackendHooks): Channel {
  const { timeoutMs, elicitation } = config;
  return openCallersChannels({
    connect: (sessionHooks, patience) => connectStdio(config, sessionHooks, patience),
    connectTimeoutMs: Math.max(timeoutMs, MIN_PROCESS_START_MS),
    timeoutMs,
    hooks,
    elicitation,
    of: "processes",
  });
}
