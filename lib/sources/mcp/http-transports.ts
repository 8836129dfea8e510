import { setTimeout as delay } from "node:timers/promises";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";
import { MAX_TIMEOUT_MS } from "@/lib/sources/config";
import { type Head, headerOf } from "@/lib/sources/http/exchange";
import type { EventHandlers } from "./event-stream";
import { type HttpWire, isEventStream, withinOrigin } from "./http-wire";
import { nonsense } from "./read-message";
import {
  DELIVERED,
  fail,
  LOST,
  MODERN_REVISION,
  type Outgoing,
  type Receiver,
  type Refusal,
  type Transport,
} from "./transport";

const EVENTS = "text/event-stream";
const JSON_OR_EVENTS = `application/json, ${EVENTS}`;
const GOODBYE_MS = 1000;
/** Some servers send the head of a stream only with its first event. */
const STREAM_HEAD_MS = 500;
const RECONNECT = { defaultMs: 1000, leastMs: 50, tries: 2 };

/** An event stream, which is taken up after its last event if it breaks. */
interface Stream extends EventHandlers {
  lastId: string | undefined;
}

function postHeaders({ method, revision }: Outgoing): Record<string, string> {
  const headers: Record<string, string> = {
    "content-type": "application/json",
    accept: JSON_OR_EVENTS,
  };
  if (revision) headers["mcp-protocol-version"] = revision;
  if (revision === MODERN_REVISION && method) headers["mcp-method"] = method;
  return headers;
}

/** Streamable HTTP, with or without a session: each message is a POST, which brings its answer. */
export function streamableHttp(url: URL, wire: HttpWire, receiver: Receiver): Transport {
  /** What every request says once `initialize` is answered. */
  const agreed: Record<string, string> = {};
  let inSession = false;
  let retryMs = RECONNECT.defaultMs;
  let closed = false;
  /** A question that is sent before the session's own stream is open would be lost. */
  let opening: Promise<unknown> | undefined;

  function onRetry(ms: number): void {
    retryMs = Math.min(Math.max(ms, RECONNECT.leastMs), MAX_TIMEOUT_MS);
  }

  function newStream(message?: Outgoing): Stream {
    const stream: Stream = {
      lastId: undefined,
      limit: () => message?.maxBytes ?? MAX_ANSWER_BYTES,
      onRetry,
      onEvent(type, data, id) {
        if (id) stream.lastId = id;
        if (type === "message" && data.length > 0) receiver.onMessage(data, message);
      },
    };
    return stream;
  }

  async function post(message: Outgoing): Promise<void> {
    if (message.mayBeAsked) await opening;
    const events = newStream(message);
    const answer = await wire.send({
      method: "POST",
      url,
      headers: Object.assign(postHeaders(message), agreed),
      inSession,
      message,
      events,
      // The answer to `initialize` may be read before its stream ends.
      onAccepted: message.method === "initialize" ? joinSession : undefined,
    });
    if (answer.kind === "reply" && !message.awaitsReply) {
      message.settle(DELIVERED);
      if (message.method === "notifications/initialized") void listen(message.revision ?? "");
    } else if (answer.kind === "reply" && (answer.status === 202 || !isEventStream(answer))) {
      if (answer.body.length > 0) receiver.onMessage(answer.body, message);
      // After a 202, some servers answer on the session's own stream.
      if (answer.status === 202 || message.settled) return;
      message.settle(nonsense("its answer is not a JSON-RPC response"));
    } else if (!message.settled) {
      if (events.lastId && answer.kind !== "too_large") await follow(events, message);
      if (answer.kind === "reply") fail(message, LOST);
      else message.settle(answer);
    }
  }

  function joinSession(head: Head): void {
    const id = headerOf(head, "mcp-session-id");
    inSession = id !== "";
    if (inSession) agreed["mcp-session-id"] = id;
  }

  /** Opens the stream on which the server speaks unasked, if it has one. */
  async function listen(revision: string): Promise<void> {
    agreed["mcp-protocol-version"] = revision;
    const events = newStream();
    let onHead = (): void => {};
    opening = new Promise<void>((resolve) => {
      onHead = resolve;
      setTimeout(resolve, STREAM_HEAD_MS).unref();
    });
    if (await get(events, undefined, onHead).finally(onHead)) await follow(events);
  }

  /** Reads a stream to its end, and says whether there was one. */
  async function get(events: Stream, message?: Outgoing, onHead?: () => void): Promise<boolean> {
    const { lastId } = events;
    const headers = { accept: EVENTS, ...agreed, ...(lastId && { "last-event-id": lastId }) };
    let opened = false;
    const onAccepted = (head: Head): void => {
      opened = isEventStream(head);
      onHead?.();
    };
    const request = { url, headers, inSession, message, events, onAccepted };
    const answer = await wire.send({ method: "GET", ...request });
    if (answer.kind === "too_large") message?.settle(answer);
    return opened;
  }

  /** Whatever refuses the rest of a stream says nothing of the request that began it. */
  async function follow(events: Stream, message?: Outgoing): Promise<void> {
    for (let failures = 0; failures < RECONNECT.tries && !message?.settled; ) {
      await delay(retryMs, undefined, { ref: false });
      if (closed || message?.settled) return;
      failures = (await get(events, message)) ? 0 : failures + 1;
    }
  }

  return {
    shared: false,
    send: (message) => void post(message),
    async close() {
      closed = true;
      if (inSession) {
        const goodbye = wire.send({ method: "DELETE", url, headers: agreed, inSession });
        await Promise.race([goodbye, delay(GOODBYE_MS, undefined, { ref: false })]);
      }
      await wire.close();
    },
  };
}

/** The transport of 2024-11-05: one stream names the address to POST to, and brings every answer. */
export function legacySse(url: URL, wire: HttpWire, receiver: Receiver): Transport {
  const endpoint = new Promise<URL | Refusal>((resolve) => {
    let named = false;
    const events: EventHandlers = {
      limit: receiver.limit,
      onEvent(type, data) {
        if (type === "message") receiver.onMessage(data);
        if (type !== "endpoint") return;
        named = true;
        resolve(withinOrigin(data.toString(), url) ?? nonsense("it names another origin"));
      },
    };
    const headers = { accept: EVENTS };
    void wire.send({ method: "GET", url, headers, inSession: false, events }).then((end) => {
      if (!named) return resolve(end.kind === "reply" ? nonsense("it names no endpoint") : end);
      if (end.kind === "too_large") receiver.onTooLarge();
      // A new stream would be a new session, which nobody has initialized.
      receiver.onLost();
    });
  });

  async function post(message: Outgoing): Promise<void> {
    const to = await endpoint;
    if (!(to instanceof URL)) return message.settle(to);
    const headers = postHeaders(message);
    const answer = await wire.send({ method: "POST", url: to, headers, inSession: true, message });
    if (answer.kind !== "reply") message.settle(answer);
    else if (!message.awaitsReply) message.settle(DELIVERED);
  }

  return { shared: true, send: (message) => void post(message), close: wire.close };
}
