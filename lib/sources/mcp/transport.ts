// What a session and the transport under it say to each other. A transport only moves bytes.
import type { Failure } from "@/lib/platform/errors";
import type { Json, JsonObject } from "@/lib/platform/json";

export const MODERN_REVISION = "2026-07-28";

export interface McpRequest {
  method: string;
  params: JsonObject;
  /** Joins the session's own fields in `params._meta`. */
  meta?: JsonObject;
  headers?: Record<string, string>;
  maxBytes?: number;
}

/** How one message ended. A `reason` is our own wording; a `message` is the backend's. */
export type Reply =
  | { kind: "result"; result: JsonObject }
  | { kind: "rpc_error"; code: number; message: string; data?: Json; status?: number }
  | {
      kind: "http_error";
      status: number;
      code?: number;
      message?: string;
      retryAfter?: string /** What a 403 says that the token lacks. */;
      scopes?: string[];
    }
  /** `garbled` has U+FFFD for the bytes that spell nothing, so no caller may be given it. */
  | { kind: "not_utf8"; garbled?: JsonObject }
  | { kind: "too_large" }
  /** Turned away before any handler ran, for a cause that a new connection cures. */
  | { kind: "expired"; reason: string; status?: number }
  | Unanswered;

export type Refusal = Exclude<Reply, { kind: "result" }>;

export interface Unanswered {
  kind: "not_sent" | "no_answer";
  reason: string;
  httpStatus?: number;
  /** A `Failure` says why no credential could be had. */
  cause?: "timeout" | "cancelled" | "nonsense" | Failure;
}

/** How a message that awaits no reply ends well. */
export const DELIVERED: Reply = { kind: "result", result: {} };
export const LOST = "the connection was lost";

/** A message on its way to the server. */
export interface Outgoing {
  text: string;
  /** Undefined for our reply to a request of the server's. */
  method: string | undefined;
  /** Undefined for `initialize`, which settles it. */
  revision: string | undefined;
  headers: Record<string, string> | undefined;
  awaitsReply: boolean;
  /** Whether a question that the server asks meanwhile could be put to a user. */
  mayBeAsked: boolean;
  maxBytes: number;
  /** Set by the transport just before the first byte is written. */
  sent: boolean;
  /** Once it is, the transport writes nothing more of it. */
  settled: boolean;
  /** Set by a transport that can drop the one request. */
  drop: (() => void) | undefined;
  /** Only the first reply counts. */
  settle(reply: Reply): void;
}

export function fail(message: Outgoing, reason: string, cause?: Unanswered["cause"]): void {
  message.settle({ kind: message.sent ? "no_answer" : "not_sent", reason, cause });
}

/** The session, as its transport sees it. */
export interface Receiver {
  /** `on` is the message whose own stream brought it. */
  onMessage(bytes: Buffer, on?: Outgoing): void;
  /** A message on a shared stream was dropped for its size. `edges` are its two ends, if known. */
  onTooLarge(edges?: string): void;
  /** How large a message on a shared stream may be. */
  limit(): number;
  onLost(): void;
}

export interface Transport {
  /** Whether requests share one pipe or stream, so that one stuck request can hold up the rest. */
  shared: boolean;
  /** Writes it at most once. Settles it, unless its reply is to come through the receiver. */
  send(message: Outgoing): void;
  /** Ends the connection and whatever it holds: sockets, a session, a process. */
  close(): Promise<void>;
}
