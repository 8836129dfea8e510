import { setTimeout as delay } from "node:timers/promises";
import {
  ProtocolError,
  SdkError,
  SdkErrorCode,
  SdkHttpError,
  SSEClientTransport,
  SseError,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Failure, isFailure } from "@/lib/platform/errors";
import type { McpSource } from "@/lib/sources/config";
import type { Credentials } from "@/lib/sources/http/credentials";
import { describeNetworkError } from "@/lib/sources/http/network-error";
import type { Attempts } from "./attempt";
import { whenToRetry } from "./http-refusal";
import { openHttpWire } from "./http-wire";
import { type Link, shakeHands } from "./link";

/** `auto` asks for the current revision and falls back by itself when it is politely refused. */
type Dialect = "auto" | "legacy" | "sse";

const GOODBYE_MS = 1000;
const MAX_DISCOVERY_MS = 5000;

/** Connects in the newest dialect that the server speaks, or throws a `Failure`. */
export async function connectHttp(
  config: McpSource,
  credentials: Credentials,
  signal: AbortSignal,
): Promise<Link> {
  const open = (dialect: Dialect): Promise<Link> => openLink(config, credentials, dialect, signal);
  try {
    if (config.transport === "sse") return await open("sse");
    return await open("auto")
      .catch((error: unknown) => (choked(error) ? open("legacy") : Promise.reject(error)))
      .catch((error: unknown) =>
        // When neither works, the first answer says more about what is wrong.
        !config.transport && suggestsSse(error)
          ? open("sse").catch(() => Promise.reject(error))
          : Promise.reject(error),
      );
  } catch (error) {
    throw toFailure(error);
  }
}

async function openLink(
  config: McpSource,
  credentials: Credentials,
  dialect: Dialect,
  signal: AbortSignal,
): Promise<Link> {
  const attempts: Attempts = new Map();
  const wire = openHttpWire({ config, credentials, attempts, sharedStream: dialect === "sse" });
  const url = new URL(config.url);
  const transport =
    dialect === "sse"
      ? new SSEClientTransport(url, { fetch: wire.fetch })
      : new StreamableHTTPClientTransport(url, { fetch: wire.fetch });

  async function close(): Promise<void> {
    if (transport instanceof StreamableHTTPClientTransport) {
      const patience = delay(GOODBYE_MS, undefined, { ref: false });
      await Promise.race([transport.terminateSession().catch(() => {}), patience]);
    }
    await transport.close();
    await wire.close();
  }

  try {
    const probe = { timeoutMs: Math.min(config.timeoutMs / 2, MAX_DISCOVERY_MS) };
    const mode = dialect === "auto" ? "auto" : "legacy";
    const client = await shakeHands(transport, { mode, probe }, signal);
    client.onerror = (error) => {
      // Left alone, the stream would reopen by itself into a session that nobody has initialized.
      if (error instanceof SseError) void transport.close();
    };
    return { client, transport, attempts, close };
  } catch (error) {
    const cause = wire.lastFailure();
    const retryAfter = wire.retryAfter();
    void close();
    if (retryAfter && statusOf(error) === 429) {
      throw unavailable(`it answered HTTP 429; try again ${whenToRetry(retryAfter)}`);
    }
    throw cause && !timedOut(error) ? cause : error;
  }
}

function timedOut(error: unknown): boolean {
  if (error instanceof SdkError) return error.code === SdkErrorCode.RequestTimeout;
  return error instanceof Error && error.name === "TimeoutError";
}

/** Some older servers meet a method they do not know with silence or a crash. */
function choked(error: unknown): boolean {
  return (
    (error instanceof SdkError && error.code === SdkErrorCode.EraNegotiationFailed) ||
    timedOut(error)
  );
}

function suggestsSse(error: unknown): boolean {
  return (
    (error instanceof SdkHttpError && [400, 404, 405].includes(error.status)) || timedOut(error)
  );
}

function statusOf(error: unknown): number | undefined {
  if (error instanceof SdkHttpError) return error.status;
  return error instanceof SseError ? error.code : undefined;
}

function unavailable(why: string): Failure {
  return new Failure("backend_unavailable", `Cannot connect to the MCP server: ${why}.`, {
    explanation: { reason: why },
  });
}

function toFailure(error: unknown): Failure {
  if (isFailure(error)) return error;
  const status = statusOf(error);
  if (status && status >= 300) return unavailable(`it answered HTTP ${status}${adviceOn(status)}`);
  if (timedOut(error)) return unavailable("it did not answer in time");
  if (error instanceof ProtocolError) {
    return unavailable(`it refused the handshake with error ${error.code}`);
  }
  const spokeNonsense =
    error instanceof SdkError ||
    error instanceof SseError ||
    (error instanceof Error && !("code" in error));
  if (!spokeNonsense) return unavailable(describeNetworkError(error));
  return new Failure(
    "invalid_source",
    "What answers at the source's url does not speak a known revision of MCP. Check its path, which is often /mcp or /sse.",
  );
}

function adviceOn(status: number): string {
  if (status < 400) return ", a redirect that we do not follow; give the final address as url";
  if (status === 401 || status === 403) return "; check the source's headers and auth";
  if (status === 404 || status === 405)
    return "; check the url's path, which is often /mcp or /sse";
  return "";
}
