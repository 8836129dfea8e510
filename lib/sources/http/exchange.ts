import type { Dispatcher } from "undici";
import { CANCELLED, describeNetworkError, TIMED_OUT } from "@/lib/platform/network-error";

export interface HttpRequest {
  method: string;
  url: URL;
  /** Names are in lower case. */
  headers: Record<string, string>;
  body?: string | Uint8Array;
}

export type Head = { status: number; headers: Record<string, string | string[] | undefined> };
export type Reply = Head & { kind: "reply"; body: Buffer };
export type TooLarge = Head & { kind: "too_large" };
export type Unanswered = {
  kind: "not_sent" | "no_answer";
  reason: string;
  unconnected?: boolean;
  /** Set if an answer began. */
  httpStatus?: number;
};
export type Exchange = Reply | TooLarge | Unanswered;

export interface ExchangeOptions {
  maxBytes: number;
  /** A moment of `performance.now()`. */
  deadline?: number;
  signal?: AbortSignal;
  /** Called just before the first byte is written, which `drop` can still prevent. */
  onStart?(drop: () => void): void;
  /** May return a consumer of the body, which then keeps its own limit: false means too large. */
  streamOf?(head: Head): ((chunk: Buffer) => boolean) | undefined;
}

export function headerOf(head: Head, name: string): string {
  const value = head.headers[name];
  return (Array.isArray(value) ? value[0] : value) ?? "";
}

/**
 * Sends one request, once. It uses undici's handler interface because that says when a request
 * reaches a connected socket: whatever fails before then was provably not sent.
 */
export function exchange(
  agent: Dispatcher,
  { method, url, headers, body }: HttpRequest,
  { maxBytes, deadline, signal, onStart, streamOf }: ExchangeOptions,
): Promise<Exchange> {
  return new Promise((resolve) => {
    let inFlight: Dispatcher.DispatchController | undefined;
    let ended = false;
    let head: Head = { status: 0, headers: {} };
    let stream: ((chunk: Buffer) => boolean) | undefined;
    let size = 0;
    const chunks: Buffer[] = [];

    const unanswered = (reason: string): Unanswered => ({
      kind: inFlight ? "no_answer" : "not_sent",
      reason,
      ...(head.status >= 200 && { httpStatus: head.status }),
    });
    const cancel = (): void => abandon(unanswered(CANCELLED));
    const expire = (): void => abandon(unanswered(inFlight ? TIMED_OUT : "connecting timed out"));
    const timer = deadline && setTimeout(expire, deadline - performance.now());

    function finish(outcome: Exchange): void {
      ended = true;
      clearTimeout(timer);
      signal?.removeEventListener("abort", cancel);
      resolve(outcome);
    }

    function abandon(outcome: Exchange): void {
      if (ended) return;
      finish(outcome);
      inFlight?.abort(new Error("abandoned"));
    }

    if (signal?.aborted) return cancel();
    signal?.addEventListener("abort", cancel);
    agent.dispatch(
      // Never idempotent, or undici might send it again on a new connection.
      {
        origin: url.origin,
        path: url.pathname + url.search,
        method,
        headers,
        body,
        idempotent: false,
      },
      {
        onRequestStart(controller) {
          if (!ended) onStart?.(cancel);
          if (ended) controller.abort(new Error("abandoned"));
          else inFlight = controller;
        },
        onResponseStart(_, status, received) {
          head = { status, headers: received };
          stream = streamOf?.(head);
          const announced =
            stream || method === "HEAD" ? 0 : Number(headerOf(head, "content-length"));
          if (announced > maxBytes) abandon({ kind: "too_large", ...head });
        },
        onResponseData(_, chunk) {
          size += chunk.length;
          if (stream ? !stream(chunk) : size > maxBytes) abandon({ kind: "too_large", ...head });
          else if (!stream) chunks.push(chunk);
        },
        onResponseEnd() {
          finish({
            kind: "reply",
            status: head.status,
            headers: head.headers,
            body: Buffer.concat(chunks),
          });
        },
        onResponseError(_, error) {
          finish(unanswered(describeNetworkError(error)));
        },
      },
    );
  });
}
