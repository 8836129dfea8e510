import { AsyncLocalStorage } from "node:async_hooks";
import type { Json, JsonObject } from "@/lib/platform/json";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";

/** How one JSON-RPC request ended. A `reason` is our own wording; a `message` is the backend's. */
export type Reply =
  | { kind: "result"; result: JsonObject }
  | { kind: "rpc_error"; code: number; message: string; data?: Json }
  | { kind: "http_error"; status: number; message?: string; retryAfter?: string }
  /** `garbled` has U+FFFD for the bytes that spell nothing, so no caller may be given it. */
  | { kind: "not_utf8"; garbled?: JsonObject }
  | { kind: "too_large" }
  /** Turned away before any handler ran, for a cause that a new connection cures. */
  | { kind: "expired"; reason: string }
  | { kind: "not_sent"; reason: string }
  | { kind: "no_answer"; reason: string };

/** One request on its way, shared between the session that made it and the wire that carries it. */
export interface Attempt {
  headers: Record<string, string>;
  maxBytes: number;
  /** Once this has fired, the wire writes nothing more of the request. */
  signal: AbortSignal;
  /** Set by the wire just before the first byte is written. */
  sent: boolean;
  /** The server reported progress. */
  renew(): void;
  /** Only the first reply counts. */
  settle(reply: Reply): void;
}

/** Our ids start clear of those that the SDK's client counts up from zero. */
export const FIRST_ID = 1_000_000;

/** A session's unanswered requests, by JSON-RPC id. */
export type Attempts = Map<number, Attempt>;

/** The SDK's transports give `fetch` no handle on the request it carries, so it travels here. */
export const currentAttempt = new AsyncLocalStorage<Attempt>();

/** On a stream that requests share, a message may be as large as any of them allows. */
export function sharedLimit(attempts: Attempts): number {
  let limit = MAX_ANSWER_BYTES;
  for (const { maxBytes } of attempts.values()) limit = Math.max(limit, maxBytes);
  return limit;
}
