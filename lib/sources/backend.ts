import type { Logger } from "pino";
import type { ListedTool, ToolDefinition } from "@/lib/catalog/definition";
import type { Skipped } from "@/lib/catalog/digest-listing";
import type { Principal } from "@/lib/identity/principal";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { Progress } from "@/lib/platform/request";

export interface Listing {
  tools: ListedTool[];
  skipped: Skipped[];
  server?: { name: string; version: string };
}

/** What a backend says about a call before it answers. */
export type DispatchEvent = { type: "progress"; progress: Progress };

export interface Dispatch {
  definition: ToolDefinition;
  arguments: JsonObject;
  /** Whom the call is for, under today's directory. */
  principal: Principal;
  runId: string;
  /** The signed `Toolcrib-Context`. */
  context: string;
  /** Ours, and never the same for two dispatches that may both have had an effect. */
  callId: string;
  idempotencyKey?: string;
  traceparent?: string;
  /** Ends the wait and tells the backend: `not_sent` if nothing was written yet, else `no_answer`. */
  signal?: AbortSignal;
  /** Called while a connection is being read, so it must not throw. */
  onEvent?(event: DispatchEvent): void;
}

/** An MCP tool result, whatever the source speaks. */
export type ToolResult = { content: JsonObject[]; structuredContent?: Json };

/** What an HTTP API said beside the body: its paging, location, etag and retry headers. */
export type HttpHead = { status: number; headers: Record<string, string> };

/** A `reason` is our own wording: it is traced, so it holds no argument, result or secret. */
export type DispatchOutcome =
  | {
      kind: "answered";
      isError: boolean;
      result: ToolResult;
      http?: HttpHead;
      /** The backend turned the call away for now, without acting on it, as HTTP 429 does. */
      turnedAway?: boolean;
      /** The backend did not know the tool or its parameters, so our listing may be out of date. */
      stale?: boolean;
    }
  /** Provably never reached the backend's handler. */
  | { kind: "not_sent"; reason: string }
  /** May have reached it: a timeout, a cancellation, a lost connection, HTTP 502 or 504. */
  | { kind: "no_answer"; reason: string };

/** One source's connection. Opening one contacts nobody; every method honours `timeoutMs`. */
export interface Backend {
  /** The whole listing, or a `Failure` with `backend_unavailable` or `invalid_source`. */
  list(): Promise<Listing>;
  /**
   * Sends at most once and does not throw, but for `invalid_arguments` when an argument cannot be
   * put on the wire. A binding whose URL is no longer this source's is `not_sent`.
   */
  call(dispatch: Dispatch): Promise<DispatchOutcome>;
  /** Whether a harmless request is answered. `url` is that of one of the source's bindings. */
  probe(url: string | undefined): Promise<boolean>;
  /** Lets calls in flight finish first. */
  close(): Promise<void>;
}

export interface BackendHooks {
  log: Logger;
  /** The backend announced a change, or we reconnected and may have missed one. */
  onListChanged(): void;
}

export const MAX_ANSWER_BYTES = 10 * 1024 * 1024;
