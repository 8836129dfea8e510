import type { Readable, Writable } from "node:stream";
import {
  INTERNAL_ERROR,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCNotification,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type RequestId,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { z } from "zod";
import { exactHttp, exactStdio } from "./exact-transports";

const refusalSchema = z.object({ error: z.object({ message: z.string() }) });

interface BridgeOptions {
  stdin: Readable;
  stdout: Writable;
  /** The MCP endpoint. */
  url: URL;
  key: string;
  /** Told of each request that did not get through. */
  say(problem: string): void;
}

interface Forwarded {
  method: string;
  isModern: boolean;
  abort: AbortController;
}

/**
 * Relays messages between a local client and the MCP endpoint as they are, so the two agree on a
 * revision themselves. A request that does not get through is answered with an error, never sent
 * again, and the next one may succeed: no node keeps anything of a session.
 */
export async function bridge({ stdin, stdout, url, key, say }: BridgeOptions): Promise<void> {
  const local = exactStdio(stdin, stdout);
  const remote = exactHttp(url, key);
  const unanswered = new Map<RequestId, Forwarded>();

  function tell(message: JSONRPCMessage): void {
    // It fails only when the client has gone, which closes the bridge.
    local.send(message).catch(() => {});
  }

  function forward(request: JSONRPCRequest): void {
    const { id, method, params } = request;
    const isModern = params?._meta?.[PROTOCOL_VERSION_META_KEY] !== undefined;
    const abort = new AbortController();
    unanswered.set(id, { method, isModern, abort });
    function fail(error?: unknown): void {
      // Once this request is answered, its id may be a later one's.
      if (unanswered.get(id)?.abort !== abort) return;
      unanswered.delete(id);
      const message = explain(error, url);
      say(message);
      tell({ jsonrpc: "2.0", id, error: { code: INTERNAL_ERROR, message } });
    }
    remote.send(request, { requestSignal: abort.signal, onRequestStreamEnd: fail }).catch(fail);
  }

  /** For a message that has no reply in which its client could be told. */
  async function pass(message: JSONRPCMessage): Promise<void> {
    await remote.send(message).catch((error: unknown) => say(explain(error, url)));
  }

  /** At 2026-07-28 closing the request says it. Before, that would pass for a lost connection. */
  async function cancel(notification: JSONRPCNotification): Promise<void> {
    const id = notification.params?.requestId as RequestId;
    const request = unanswered.get(id);
    if (!request) return;
    unanswered.delete(id);
    if (!request.isModern) await pass(notification);
    request.abort.abort();
  }

  local.onmessage = (message: JSONRPCMessage): void => {
    if (isJSONRPCRequest(message)) forward(message);
    else if (!("method" in message)) void pass(message);
    // The endpoint has no use for any other notification.
    else if (message.method === "notifications/cancelled") void cancel(message);
  };

  remote.onmessage = (message: JSONRPCMessage): void => {
    if (!("method" in message) && message.id !== undefined) {
      if ("result" in message && unanswered.get(message.id)?.method === "initialize") {
        remote.setProtocolVersion(String(message.result.protocolVersion));
      }
      unanswered.delete(message.id);
    }
    tell(message);
  };

  const closed = new Promise<void>((resolve) => {
    local.onclose = resolve;
  });
  await Promise.all([remote.start(), local.start()]);
  await closed;
  unanswered.clear();
  stdin.destroy();
  await remote.close();
}

function explain(error: unknown, url: URL): string {
  if (error instanceof SdkHttpError) {
    return refusalOf(String(error.data.text)) ?? `${url} answered HTTP ${error.status}.`;
  }
  const code = error instanceof Error && (error.cause as NodeJS.ErrnoException | undefined)?.code;
  if (code === "ECONNREFUSED" || code === "ENOTFOUND") {
    return `Nothing answers at ${url.origin}. Start Toolcrib, or set TOOLCRIB_URL.`;
  }
  return `No answer came from ${url}. If this was a write it may have happened: check before repeating it.`;
}

function refusalOf(body: string): string | undefined {
  try {
    return refusalSchema.parse(JSON.parse(body)).error.message;
  } catch {
    return undefined;
  }
}
