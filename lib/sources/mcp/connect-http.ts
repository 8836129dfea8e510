import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import type { Cache } from "@/lib/platform/cache";
import { Failure } from "@/lib/platform/errors";
import type { McpSource } from "@/lib/sources/config";
import type { Credentials } from "@/lib/sources/http/credentials";
import { notConnected } from "./channel";
import { whenToRetry } from "./http-refusal";
import { legacySse, streamableHttp } from "./http-transports";
import { openHttpWire } from "./http-wire";
import { openSession, type Patience, type Session, type SessionHooks } from "./session";
import type { Refusal } from "./transport";

const MAX_DISCOVERY_MS = 5000;

/** By URL, the servers that have just shaken hands the older way. */
export type OlderServers = Cache<string, true>;

/**
 * Connects in the newest dialect that the server speaks, or throws a `Failure`. With `older`, one
 * user's session spares the next the time that it takes to find that out.
 */
export async function connectHttp(
  config: McpSource,
  credentials: Credentials,
  hooks: SessionHooks,
  patience: Patience,
  older?: OlderServers,
): Promise<Session> {
  const over = (transport: typeof legacySse): Session =>
    openSession(
      (receiver) => transport(new URL(config.url), openHttpWire(credentials), receiver),
      hooks,
    );
  let refusal: Refusal | undefined;

  if (config.transport !== "sse") {
    const session = over(streamableHttp);
    const deadline = performance.now() + Math.min(config.timeoutMs / 2, MAX_DISCOVERY_MS);
    const isOlder = older?.has(config.url);
    refusal = isOlder ? undefined : await session.discover({ ...patience, deadline });
    if (isOlder || (refusal && mayBeOlder(refusal))) {
      refusal = await session.initialize(patience);
      if (refusal) older?.delete(config.url);
      else if (!isOlder) older?.set(config.url, true);
    }
    if (!refusal) return session;
    void session.close();
    if (config.transport || ![400, 404, 405].includes(statusOf(refusal)))
      throw toFailure(refusal, config);
  }

  const session = over(legacySse);
  const overSse = await session.initialize(patience);
  if (!overSse) return session;
  void session.close();
  // When neither works, the first answer says more about what is wrong.
  throw toFailure(refusal ?? overSse, config);
}

function statusOf(refusal: Refusal): number {
  return ("status" in refusal && refusal.status) || 0;
}

/** An older server meets a method that it does not know with an error, silence or a crash. */
function mayBeOlder(refusal: Refusal): boolean {
  if (refusal.kind === "not_sent") return refusal.cause === "timeout";
  return ![401, 403, 429].includes(statusOf(refusal));
}

function toFailure(refusal: Refusal, config: McpSource): Failure {
  const status = statusOf(refusal);
  const code = "code" in refusal ? refusal.code : undefined;
  if (code === ProtocolErrorCode.UnsupportedProtocolVersion || (code !== undefined && !status)) {
    return notConnected(`it refused the handshake with error ${code}`);
  }
  if (status >= 300) {
    return notConnected(`it answered HTTP ${status}${adviceOn(refusal, status, config)}`, refusal);
  }
  const cause = "cause" in refusal ? refusal.cause : undefined;
  if (typeof cause === "object") return cause;
  if ("reason" in refusal && cause !== "nonsense") return notConnected(refusal.reason, refusal);
  return new Failure(
    "invalid_source",
    "What answers at the source's url does not speak a known revision of MCP; it may be a web page. Check its path, which is often /mcp or /sse.",
  );
}

function adviceOn(refusal: Refusal, status: number, { connections }: McpSource): string {
  if (status < 400) return ", a redirect that we do not follow; give the final address as url";
  if (status === 401 || status === 403) {
    if (!connections) return "; check the source's headers and auth";
    if (status === 403) return "; the account may not use it";
    return connections.oauth
      ? "; if it lists its tools only to someone signed in, connect for listing on the source's page"
      : "; the source's own headers and auth serve for listing";
  }
  if (status === 404 || status === 405)
    return "; check the url's path, which is often /mcp or /sse";
  const retryAfter = status === 429 && refusal.kind === "http_error" && refusal.retryAfter;
  return retryAfter ? `; try again ${whenToRetry(retryAfter)}` : "";
}
