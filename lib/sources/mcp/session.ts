import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type JSONRPCMessage,
  PROTOCOL_VERSION_META_KEY,
  SdkHttpError,
} from "@modelcontextprotocol/client";
import { type JsonObject, maskValue } from "@/lib/platform/json";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";
import { reasonOf } from "@/lib/sources/http/network-error";
import { type Attempt, currentAttempt, FIRST_ID, type Reply } from "./attempt";
import { CLIENT_INFO, type Link } from "./link";

export interface McpRequest {
  method: string;
  params: JsonObject & { _meta?: JsonObject };
  headers?: Record<string, string>;
  maxBytes?: number;
}

/** How long to wait for an answer. Moments are those of `performance.now()`. */
export interface Patience {
  deadline: number;
  /** Asks for progress. Each report gives another `ms`, but never past `latest`. */
  renewal?: { ms: number; latest: number };
}

export interface Session {
  server: { name: string; version: string } | undefined;
  /** Whether it speaks 2026-07-28 or later. */
  modern: boolean;
  /** Whether requests share one pipe or stream, so that one stuck request can hold up the rest. */
  shared: boolean;
  /** Sends once and never rejects. */
  send(request: McpRequest, patience: Patience): Promise<Reply>;
  /** Stops waiting for the requests in flight. */
  abandon(): void;
  /** Lets requests in flight finish first. */
  close(): Promise<void>;
}

const ANSWERS = new Set<Reply["kind"]>(["result", "rpc_error", "not_utf8"]);

/**
 * Sends requests over a link. They go past the SDK's client, which would validate and reshape
 * results, fail a whole listing over one tool, and not say whether a failed request was written.
 */
export function openSession(link: Link, onLost: () => void): Session {
  const { client, transport, attempts } = link;
  const modern = client.getProtocolEra() === "modern";
  const shared = !transport.hasPerRequestStream;
  const inFlight = new Set<Promise<Reply>>();
  let nextId = FIRST_ID;

  const toClient = transport.onmessage;
  transport.onmessage = (message, extra) => {
    // The wire has already settled the attempt that an answer with one of our ids is for.
    const ours = !("method" in message) && Number(message.id) >= FIRST_ID;
    if (!ours) toClient?.(message, extra);
  };
  client.onclose = () => {
    abandon();
    onLost();
  };

  function abandon(): void {
    for (const attempt of attempts.values()) fail(attempt, "the connection was lost");
  }

  function enveloped(params: McpRequest["params"]): JsonObject {
    if (!modern) return params;
    const envelope = {
      [PROTOCOL_VERSION_META_KEY]: client.getNegotiatedProtocolVersion() ?? "",
      [CLIENT_INFO_META_KEY]: CLIENT_INFO,
      [CLIENT_CAPABILITIES_META_KEY]: {},
    };
    return { ...params, _meta: { ...params._meta, ...envelope } };
  }

  function cancel(requestId: number): void {
    // In the current revision over HTTP, dropping the request is the cancellation.
    if (modern && !shared) return;
    const params = enveloped({ requestId });
    transport.send({ jsonrpc: "2.0", method: "notifications/cancelled", params }).catch(() => {});
  }

  async function write(id: number, request: McpRequest, attempt: Attempt): Promise<void> {
    // The transports write with `JSON.stringify`, and the wire takes the masks off.
    const params = maskValue(enveloped(request.params));
    const message: JSONRPCMessage = { jsonrpc: "2.0", id, method: request.method, params };
    const onRequestStreamEnd = (): void => fail(attempt, "the connection was lost");
    await currentAttempt.run(attempt, () => transport.send(message, { onRequestStreamEnd }));
  }

  function send(request: McpRequest, { deadline, renewal }: Patience): Promise<Reply> {
    const id = nextId++;
    const reply = new Promise<Reply>((resolve) => {
      const abort = new AbortController();
      let renewedUntil: number | undefined;
      let timer = setTimeout(onDeadline, deadline - performance.now());

      function onDeadline(): void {
        const left = (renewedUntil ?? 0) - performance.now();
        if (left > 0) {
          timer = setTimeout(onDeadline, left);
          return;
        }
        fail(attempt, "it did not answer in time");
        if (attempt.sent) cancel(id);
      }

      const attempt: Attempt = {
        headers: request.headers ?? {},
        maxBytes: request.maxBytes ?? MAX_ANSWER_BYTES,
        signal: abort.signal,
        sent: false,
        renew() {
          renewedUntil = renewal && Math.min(performance.now() + renewal.ms, renewal.latest);
        },
        settle(outcome) {
          if (!attempts.delete(id)) return;
          clearTimeout(timer);
          // An answered request is left to end by itself, so that its socket is used again.
          if (!ANSWERS.has(outcome.kind)) abort.abort();
          resolve(outcome);
        },
      };
      attempts.set(id, attempt);

      write(id, renewal ? withProgressToken(request, id) : request, attempt).catch(
        (error: unknown) => {
          if (error instanceof SdkHttpError)
            attempt.settle({ kind: "http_error", status: error.status });
          else fail(attempt, reasonOf(error));
        },
      );
    });
    inFlight.add(reply);
    return reply.finally(() => inFlight.delete(reply));
  }

  const server = client.getServerVersion();
  return {
    server: server && { name: server.name, version: server.version },
    modern,
    shared,
    send,
    abandon,
    async close() {
      while (inFlight.size > 0) await Promise.all(inFlight);
      await link.close();
    },
  };
}

function withProgressToken({ params, ...request }: McpRequest, progressToken: number): McpRequest {
  return { ...request, params: { ...params, _meta: { ...params._meta, progressToken } } };
}

function fail(attempt: Attempt, reason: string): void {
  attempt.settle({ kind: attempt.sent ? "no_answer" : "not_sent", reason });
}
