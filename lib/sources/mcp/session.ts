// Our client half of MCP. The SDK's client would validate and reshape results, fail a whole listing
// over one tool, and not say whether a failed request was written, so only its constants are used.
import { setTimeout as delay } from "node:timers/promises";
import { type JsonObject, stringifyJson } from "@/lib/platform/json";
import { CANCELLED, TIMED_OUT } from "@/lib/platform/network-error";
import { type Dispatch, type Listing, MAX_ANSWER_BYTES } from "@/lib/sources/backend";
import { MAX_TIMEOUT_MS } from "@/lib/sources/config";
import { countInFlight } from "@/lib/sources/in-flight";
import type { Mode } from "@/lib/sources/question";
import type { Caller } from "./addressee";
import {
  initializeParams,
  readDiscovery,
  readInitialized,
  UNKNOWN_REVISION,
  withMeta,
} from "./handshake";
import { idInEdges, idOf, progressOf, readMessages } from "./read-message";
import { type Askable, serveRequests } from "./server-requests";
import {
  fail,
  LOST,
  type McpRequest,
  MODERN_REVISION,
  type Outgoing,
  type Receiver,
  type Refusal,
  type Reply,
  type Transport,
} from "./transport";

/** How to wait for an answer. Moments are those of `performance.now()`. */
export interface Patience extends Pick<Dispatch, "signal" | "onEvent"> {
  deadline: number;
  /** Asks for progress. Each report gives another `ms`, but never past `latest`. */
  renewal?: { ms: number; latest: number };
  /** Set for a tool call, during which the server may ask. */
  caller?: Caller;
}

export interface Session {
  server: Listing["server"];
  /** Whether it speaks 2026-07-28. */
  modern: boolean;
  shared: Transport["shared"];
  /** The handshake of 2026-07-28. Undefined once it is done, as is the next. */
  discover(patience: Patience): Promise<Refusal | undefined>;
  /** The handshake of the revisions before it. */
  initialize(patience: Patience): Promise<Refusal | undefined>;
  /** Sends once and never rejects. */
  request(request: McpRequest, patience: Patience): Promise<Reply>;
  /** Whether every call that it has ever had was this user's. */
  isOnlyFor(user: string): boolean;
  /** Stops waiting for the requests in flight. */
  abandon(): void;
  /** Lets requests in flight finish first. */
  close(): Promise<void>;
}

export interface SessionHooks {
  /** The kinds of question that a server of 2025 is told it may ask. */
  declared: readonly Mode[];
  /** One count for all sessions with a server, as some send a reply to whichever came last. */
  ids: { last: number };
  onAsked(): void;
  onListChanged(): void;
  onLost(session: Session): void;
}

interface Pending extends Outgoing, Askable {
  onProgress(params: JsonObject): void;
}

const DELIVERY_MS = 5000;
const ACKNOWLEDGE_MS = 1000;
const RESUBSCRIBE_MS = 5000;

export function openSession(open: (receiver: Receiver) => Transport, hooks: SessionHooks): Session {
  /** Every message that has not ended. One that awaits no reply has an id only here. */
  const pending = new Map<number, Pending>();
  const inFlight = countInFlight();
  const served = serveRequests(
    pending,
    hooks.onAsked,
    (message, headers) => void tell(message, { headers }),
  );
  const { ids } = hooks;
  let revision: string | undefined;
  let established = false;
  let ended = false;
  let subscription: { id: number; onAcknowledged(): void } | undefined;

  function send(
    id: number,
    message: JsonObject & { method?: string },
    { headers, maxBytes = MAX_ANSWER_BYTES }: Partial<McpRequest>,
    { deadline, renewal, signal, onEvent, caller }: Patience,
  ): Promise<Reply> {
    const text = stringifyJson(message);
    return new Promise((resolve) => {
      if (signal?.aborted)
        return resolve({ kind: "not_sent", reason: CANCELLED, cause: "cancelled" });
      if (ended) return resolve({ kind: "expired", reason: LOST });
      // Nobody waits for a request that is not meant to end.
      const awaited = deadline !== Infinity;
      let timer = awaited ? setTimeout(onDeadline, deadline - performance.now()) : undefined;
      let renewedUntil = 0;

      function onDeadline(): void {
        if (outgoing.questions?.size) return;
        const left = renewedUntil - performance.now();
        if (left > 0) timer = setTimeout(onDeadline, left);
        else giveUp(id, TIMED_OUT, "timeout");
      }
      const onAbort = (): void => giveUp(id, CANCELLED, "cancelled");

      const outgoing: Pending = {
        text,
        method: message.method,
        revision,
        headers,
        awaitsReply: message.method !== undefined && message.id !== undefined,
        maxBytes,
        sent: false,
        settled: false,
        drop: undefined,
        mayBeAsked: caller?.user !== undefined,
        caller,
        questions: undefined,
        restartClock() {
          if (!renewal) return;
          renewal.latest = performance.now() + MAX_TIMEOUT_MS;
          clearTimeout(timer);
          timer = setTimeout(onDeadline, renewal.ms);
        },
        onProgress(params) {
          if (renewal) renewedUntil = Math.min(performance.now() + renewal.ms, renewal.latest);
          const progress = onEvent && progressOf(params);
          if (progress) onEvent({ type: "progress", progress });
        },
        settle(reply) {
          if (!pending.delete(id)) return;
          outgoing.settled = true;
          clearTimeout(timer);
          signal?.removeEventListener("abort", onAbort);
          served.onEnded(outgoing);
          if (awaited) inFlight.leave();
          resolve(reply);
        },
      };
      pending.set(id, outgoing);
      if (caller) served.onCall(caller);
      if (awaited) inFlight.enter();
      signal?.addEventListener("abort", onAbort);
      transport.send(outgoing);
    });
  }

  function request(request: McpRequest, patience: Patience): Promise<Reply> {
    const id = ++ids.last;
    const params = withMeta(revision, request.params, request.meta, patience.renewal && id);
    return send(id, { jsonrpc: "2.0", id, method: request.method, params }, request, patience);
  }

  /** Sends a notification, or our reply to the server's request. */
  function tell(
    message: JsonObject,
    about: Partial<McpRequest> = {},
    patience?: Patience,
  ): Promise<Reply> {
    const wait = patience ?? { deadline: performance.now() + DELIVERY_MS };
    return send(++ids.last, { jsonrpc: "2.0", ...message }, about, wait);
  }

  function giveUp(requestId: number, reason: string, cause: "timeout" | "cancelled"): void {
    const message = pending.get(requestId);
    if (!message) return;
    // In 2026-07-28 over HTTP, dropping the request is the cancellation.
    const needsTelling = established && (!session.modern || session.shared);
    if (needsTelling && message.sent && message.awaitsReply) {
      void tell({ method: "notifications/cancelled", params: withMeta(revision, { requestId }) });
    }
    fail(message, reason, cause);
    message.drop?.();
  }

  function abandon(): void {
    for (const message of pending.values()) {
      fail(message, LOST);
      message.drop?.();
    }
  }

  /** An id that we gave only to keep track is nothing for the server to answer. */
  function asked(id: number): Pending | undefined {
    const message = pending.get(id);
    return message?.awaitsReply ? message : undefined;
  }

  function onNotification(method: string, params: JsonObject): void {
    if (method === "notifications/progress") asked(idOf(params.progressToken))?.onProgress(params);
    else if (method === "notifications/tools/list_changed" && established) hooks.onListChanged();
    else if (method === "notifications/subscriptions/acknowledged") subscription?.onAcknowledged();
    else if (method === "notifications/cancelled" && subscription?.id === idOf(params.requestId)) {
      asked(subscription.id)?.settle({ kind: "no_answer", reason: "it ended the subscription" });
    } else if (method === "notifications/cancelled") served.onWithdrawn(params.requestId);
  }

  const transport = open({
    onMessage(bytes, on) {
      for (const message of readMessages(bytes)) {
        if (message.kind === "reply") asked(message.id)?.settle(message.reply);
        else if (message.kind === "request") served.onRequest(message, on as Pending | undefined);
        else onNotification(message.method, message.params);
      }
    },
    onTooLarge(edges) {
      const waiting = [...pending.values()].filter((message) => message.awaitsReply);
      const only = waiting.length === 1 ? waiting[0] : undefined;
      (edges === undefined ? only : asked(idInEdges(edges)))?.settle({ kind: "too_large" });
    },
    limit() {
      let limit = MAX_ANSWER_BYTES;
      for (const { maxBytes } of pending.values()) limit = Math.max(limit, maxBytes);
      return limit;
    },
    onLost() {
      ended = true;
      abandon();
      hooks.onLost(session);
    },
  });

  async function discover(patience: Patience): Promise<Refusal | undefined> {
    revision = MODERN_REVISION;
    const reply = await request({ method: "server/discover", params: {} }, patience);
    if (reply.kind !== "result") return reply;
    const found = readDiscovery(reply.result);
    if (!found) return UNKNOWN_REVISION;
    established = true;
    session.modern = true;
    session.server = found.server;
    if (found.announcesChanges) {
      // Waiting for the subscription leaves no gap between it and the first listing.
      await new Promise<void>((resolve) => {
        setTimeout(resolve, ACKNOWLEDGE_MS).unref();
        void staySubscribed(resolve);
      });
    }
    return undefined;
  }

  /** Older revisions announce changes to the tool list unasked; this one only to subscribers. */
  async function staySubscribed(onTried: () => void): Promise<void> {
    const params = { notifications: { toolsListChanged: true } };
    // After a gap, a change may have been missed.
    for (let onAcknowledged = onTried; !ended; onAcknowledged = hooks.onListChanged) {
      subscription = { id: ids.last + 1, onAcknowledged };
      await request({ method: "subscriptions/listen", params }, { deadline: Infinity });
      onTried();
      await delay(RESUBSCRIBE_MS, undefined, { ref: false });
    }
  }

  async function initialize(patience: Patience): Promise<Refusal | undefined> {
    revision = undefined;
    const params = initializeParams(hooks.declared);
    const reply = await request({ method: "initialize", params }, patience);
    if (reply.kind !== "result") return reply;
    ({ revision, server: session.server } = readInitialized(reply.result));
    if (!revision) return UNKNOWN_REVISION;
    const told = await tell({ method: "notifications/initialized" }, {}, patience);
    established = told.kind === "result";
    return told.kind === "result" ? undefined : told;
  }

  const session: Session = {
    server: undefined,
    modern: false,
    shared: transport.shared,
    discover,
    initialize,
    request,
    isOnlyFor: served.isOnlyFor,
    abandon,
    async close() {
      await inFlight.idle();
      ended = true;
      abandon();
      await transport.close();
    },
  };
  return session;
}
