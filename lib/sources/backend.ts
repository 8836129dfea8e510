import type { Logger } from "pino";
import type { ListedTool, ToolDefinition } from "@/lib/catalog/definition";
import type { Skipped } from "@/lib/catalog/digest-listing";
import type { Principal } from "@/lib/identity/principal";
import type { Json, JsonObject } from "@/lib/platform/json";
import type { Progress } from "@/lib/platform/request";
import type { Credentials, CredentialsConfig } from "./http/credentials";
import type { Link, Mode, Questions, Unasked, UserAnswers } from "./question";

export interface Listing {
  tools: ListedTool[];
  skipped: Skipped[];
  server?: { name: string; version: string };
}

/** What a backend says about a call before it answers. */
export type DispatchEvent = { type: "progress"; progress: Progress };

/** Whom a request goes as, in place of everything that the source has of its own. */
export interface Connection extends Pick<CredentialsConfig, "headers" | "auth"> {
  id: string;
  /** Undefined for the source's own address. */
  baseUrl: string | undefined;
  credentials: Credentials;
  /** What its grant was asked with, if the server and not the source's owner chose that. */
  scopes?: string[];
}

/** Marks a call whose user was only named, by an operator or by a case of the release gate. */
export interface Trial {
  runKind: "playground" | "eval";
  /** The owner whose playground run it is. */
  ownerId?: string;
}

export interface Dispatch {
  definition: ToolDefinition;
  arguments: JsonObject;
  /** Whom the call is for, under today's directory. */
  principal: Principal;
  runId: string;
  trial?: Trial;
  /** A source that has connections sends nothing without one. */
  connection?: Connection;
  /** The signed `Toolcrib-Context`. */
  context: string;
  /** Ours, and never the same for two dispatches that may both have had an effect. */
  callId: string;
  idempotencyKey?: string;
  traceparent?: string;
  /** Structured content that would only repeat the text need not be made. */
  textOnly?: boolean;
  /** Ends the wait and tells the backend: `not_sent` if nothing was written yet, else `no_answer`. */
  signal?: AbortSignal;
  /** Called while a connection is being read, so it must not throw. */
  onEvent?(event: DispatchEvent): void;
  /** The kinds of question that its caller can put to the user. */
  canAsk?: readonly Mode[];
  /** Set when the call goes on after `round` stops to ask, the last of which left `state`. */
  resumed?: { round: number; answers: UserAnswers; state?: string };
}

/** A request that its backend holds open until the user has answered. Only this node can go on with it. */
export interface OpenRequest {
  /** Passes on the answers, and waits for the next question or the end. Call it once. */
  resume(
    answers: UserAnswers,
    waiter: Pick<Dispatch, "context" | "onEvent">,
  ): Promise<DispatchOutcome>;
  /** How the request ends, which it may do without an answer. */
  ended: Promise<DispatchOutcome>;
  /** Cancels it. */
  end(): void;
}

/** An MCP tool result, whatever the source speaks. */
export type ToolResult = { content: JsonObject[]; structuredContent?: Json };

/** What an HTTP API said beside the body: its paging, location, etag and retry headers. */
export type HttpHead = { status: number; headers: Record<string, string> };

/** The numbers that a backend answered with, whatever we make of them. They are always traced. */
export interface AnswerCodes {
  /** Of an MCP server, only a refusal's: its tools' own errors all come with 200. */
  httpStatus?: number;
  rpcCode?: number;
}

/** `unasked` says why a question of the backend's was not put to the user. */
export type DispatchOutcome = Ending & AnswerCodes & { unasked?: Unasked };

/** A `reason` is our own wording: it is traced, so it holds no argument, result or secret. */
type Ending =
  | {
      kind: "answered";
      isError: boolean;
      result: ToolResult;
      http?: HttpHead;
      /** The backend turned the call away for now, without acting on it, as HTTP 429 does. */
      turnedAway?: boolean;
      /** The backend did not know the tool or its parameters, so our listing may be out of date. */
      stale?: boolean;
      /** What the user must open before the backend will act. */
      links?: Link[];
    }
  /** It has stopped to ask the user. It goes on through `open`, or else in a dispatch with `state`. */
  | { kind: "asked"; questions: Questions; state?: string; open?: OpenRequest }
  /**
   * Provably never reached the backend's handler. `unconnected`: its connection will not do, though
   * a new one with `scopes` may.
   */
  | { kind: "not_sent"; reason: string; unconnected?: boolean; scopes?: string[] }
  /** May have reached it: a timeout, a cancellation, a lost connection, HTTP 502 or 504. */
  | { kind: "no_answer"; reason: string };

/** The way to one source. Opening one contacts nobody; every method honours `timeoutMs`. */
export interface Backend {
  /** The whole listing, or a `Failure` with `backend_unavailable` or `invalid_source`. */
  list(as?: Connection): Promise<Listing>;
  /**
   * Sends at most once and does not throw, but for `invalid_arguments` when an argument cannot be
   * put on the wire. A binding whose URL is no longer this source's is `not_sent`.
   */
  call(dispatch: Dispatch): Promise<DispatchOutcome>;
  /** Whether a harmless request is answered, at a connection's `baseUrl` or else a binding's `url`. */
  probe(url: string | undefined, baseUrl?: string): Promise<boolean>;
  /** The source's own credentials, which an answer may quote. */
  secrets(): string[];
  /** Set if it keeps a session for each connection in use. */
  sessions?: { connectionIds(): string[]; close(connectionIds: string[]): void };
  /** Lets calls in flight finish first. */
  close(): Promise<void>;
}

export interface BackendHooks {
  log: Logger;
  /** The backend announced a change, or we reconnected and may have missed one. */
  onListChanged(): void;
}

/** For a call that was admitted before its source gained or lost its connections. */
export const RECONFIGURED: DispatchOutcome = {
  kind: "not_sent",
  reason: "the source's connections setting has just changed",
};

export const MAX_ANSWER_BYTES = 10 * 1024 * 1024;
