import { isToolcribError, ToolcribError } from "./errors.js";
import { parseJson, stringifyJson } from "./json.js";
import type { ErrorBody } from "./wire.js";

export interface Transport {
  /** Without a trailing slash. */
  url: string;
  fetch: typeof fetch;
  retries: number;
}

export interface ApiRequest {
  /** POST by default. */
  method?: "GET" | "PUT" | "DELETE";
  path: string;
  token: string;
  body?: object;
  signal?: AbortSignal;
  /** Hears of each failed attempt, including those that are retried. */
  onFailure?(error: ToolcribError): void;
}

const FIRST_RETRY_MS = 200;
/** A longer `Retry-After` is the caller's to wait out. */
const LONGEST_RETRY_MS = 10_000;
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];

/** Sends JSON, and tries again after a retryable failure. The request must be safe to repeat. */
export async function send<Reply>(transport: Transport, request: ApiRequest): Promise<Reply> {
  for (let attempt = 0; ; attempt++) {
    try {
      return await sendOnce<Reply>(transport, request);
    } catch (error) {
      if (!isToolcribError(error)) throw error;
      request.onFailure?.(error);
      const backoff = Math.min(FIRST_RETRY_MS * 2 ** attempt, LONGEST_RETRY_MS);
      const delay = error.retryAfterMs ?? backoff * (0.5 + Math.random() / 2);
      if (!error.retryable || attempt >= transport.retries || delay > LONGEST_RETRY_MS) throw error;
      await sleep(delay, request.signal);
    }
  }
}

async function sendOnce<Reply>(transport: Transport, request: ApiRequest): Promise<Reply> {
  const { url, fetch } = transport;
  const init = {
    method: request.method ?? "POST",
    headers: new Headers({
      authorization: `Bearer ${request.token}`,
      "content-type": "application/json",
    }),
    body: request.body && stringifyJson(request.body),
    signal: request.signal,
  };
  const response = await fetch(url + request.path, init).catch((cause: unknown) => {
    request.signal?.throwIfAborted();
    throw connectionFailure(url, cause);
  });
  const reply = (await response
    .text()
    .then(parseJson)
    .catch(() => request.signal?.throwIfAborted())) as { error?: Partial<ErrorBody> } | undefined;
  if (response.ok && reply) return reply as Reply;

  const { status } = response;
  const retryAfterMs = Number(response.headers.get("retry-after")) * 1000 || undefined;
  if (reply?.error?.code && typeof reply.error.retryable === "boolean") {
    throw new ToolcribError(reply.error as ErrorBody, { status, retryAfterMs });
  }
  // A proxy answered in Toolcrib's place, or the reply was cut short.
  const message = `${url} answered HTTP ${status} without a reply from Toolcrib. Check that it is Toolcrib's address.`;
  const retryable = response.ok || status === 429 || status >= 500;
  throw new ToolcribError({ code: "no_answer", message, retryable }, { status, retryAfterMs });
}

function connectionFailure(url: string, cause: unknown): ToolcribError {
  const systemCode = (cause as { cause?: { code?: string } } | undefined)?.cause?.code ?? "";
  const failure = NEVER_CONNECTED.includes(systemCode)
    ? ({ code: "unreachable", message: `Cannot connect to ${url}. Is Toolcrib running?` } as const)
    : ({ code: "no_answer", message: `The connection to ${url} failed.` } as const);
  return new ToolcribError({ ...failure, retryable: true }, { cause });
}

export function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      clearTimeout(timer);
      reject(signal?.reason);
    };
    const timer = setTimeout(() => {
      signal?.removeEventListener("abort", abort);
      resolve();
    }, ms);
    signal?.addEventListener("abort", abort, { once: true });
  });
}

export function unlessAborted<T>(work: Promise<T>, signal?: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort, { once: true });
    work.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

export function queryString(query: object): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return String(new URLSearchParams(given.map(([name, value]) => [name, String(value)])));
}
