import type { FetchLike } from "@modelcontextprotocol/client";
import type { Dispatcher } from "undici";
import { unmaskText } from "@/lib/platform/json";
import { decodeText } from "@/lib/platform/text";
import { USER_AGENT } from "@/lib/platform/user-agent";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";
import type { McpSource } from "@/lib/sources/config";
import { guardedAgent } from "@/lib/sources/http/address-guard";
import type { Credentials } from "@/lib/sources/http/credentials";
import { type Attempt, type Attempts, currentAttempt, sharedLimit } from "./attempt";
import { replaceMessages } from "./event-stream";
import { classifyHttpRefusal, readRetryAfter } from "./http-refusal";
import { receive } from "./receive";

export interface HttpWire {
  fetch: FetchLike;
  /** Why the latest request of the SDK's own failed: its errors lose the cause or quote the URL. */
  lastFailure(): unknown;
  /** The `Retry-After` of the latest answer. */
  retryAfter(): string | undefined;
  close(): Promise<void>;
}

interface WireOptions {
  config: McpSource;
  credentials: Credentials;
  attempts: Attempts;
  /** Legacy SSE, where every answer arrives on one stream. */
  sharedStream: boolean;
}

/** The `fetch` that the SDK's transports use: guarded, credentialed and limited in size. */
export function openHttpWire({
  config,
  credentials,
  attempts,
  sharedStream,
}: WireOptions): HttpWire {
  const { origin } = new URL(config.url);
  const agent = guardedAgent();
  const dispatcher = agent.compose(markWhenSent);
  const accepted = new WeakSet<Attempt>();
  const renewable = config.auth?.type === "oauth2";
  let lastFailure: unknown;
  let lastRetryAfter: string | undefined;

  async function send(url: URL, init: RequestInit, attempt?: Attempt): Promise<Response> {
    const headers = { "user-agent": USER_AGENT, ...Object.fromEntries(new Headers(init.headers)) };
    await credentials.apply(url, headers);
    const method = init.method ?? "GET";
    // The origin is always the source's own, whatever URL a redirect or an event has named.
    const answer = await dispatcher.request({
      origin,
      path: url.pathname + url.search,
      method,
      headers: { ...headers, ...attempt?.headers },
      body: typeof init.body === "string" ? unmaskText(init.body) : undefined,
      signal: attempt?.signal ?? init.signal,
      headersTimeout: attempt || method === "GET" ? 0 : config.timeoutMs,
      opaque: attempt,
    });
    const { statusCode: status, body } = answer;
    const head = { status, headers: toHeaders(answer.headers) };
    if (attempt && status < 300) accepted.add(attempt);
    const retryAfter = readRetryAfter(answer.headers["retry-after"]);
    lastRetryAfter = retryAfter;
    if (status === 401) credentials.invalidate();
    else if (status < 300) credentials.confirm();

    const limit = (): number =>
      attempt?.maxBytes ?? (sharedStream ? sharedLimit(attempts) : MAX_ANSWER_BYTES);
    const onOverflow = (): void => {
      const waiting = sharedStream && attempts.size === 1 ? [...attempts.values()][0] : undefined;
      (attempt ?? waiting)?.settle({ kind: "too_large" });
    };
    if (status < 300 && /^text\/event-stream/i.test(head.headers.get("content-type") ?? "")) {
      const events = limited(body, limit, onOverflow, "event");
      return new Response(
        replaceMessages(events, (data) => receive(data, attempts)),
        head,
      );
    }

    const chunks: Buffer[] = [];
    for await (const chunk of limited(body, limit, onOverflow, "body")) chunks.push(chunk);
    const bytes = Buffer.concat(chunks);
    if (bytes.length > 0 && status < 300 && !sharedStream) {
      return new Response(receive(bytes, attempts), head);
    }
    const text = decodeText(bytes) ?? "";
    if (status >= 400 && method === "POST") {
      const inSession = sharedStream || "mcp-session-id" in headers;
      attempt?.settle(
        classifyHttpRefusal({ status, body: text, inSession, renewable, retryAfter }),
      );
    }
    return new Response(text || null, head);
  }

  /** A refused attempt is sent again by its connection. The handshake has nobody to do that. */
  async function sendForSdk(url: URL, init: RequestInit): Promise<Response> {
    try {
      const response = await send(url, init);
      return response.status === 401 && renewable ? await send(url, init) : response;
    } catch (error) {
      lastFailure = error;
      throw error;
    }
  }

  return {
    fetch(url, init = {}) {
      const ongoing = currentAttempt.getStore();
      // A later POST answers a ping on the call's stream: its refusal says nothing of the call.
      const attempt =
        ongoing && accepted.has(ongoing) && init.method === "POST" ? undefined : ongoing;
      return attempt ? send(new URL(url), init, attempt) : sendForSdk(new URL(url), init);
    },
    lastFailure: () => lastFailure,
    retryAfter: () => lastRetryAfter,
    close: () => agent.destroy(),
  };
}

// undici starts a request only once it holds a connected socket for it.
const markWhenSent: Dispatcher.DispatcherComposeInterceptor = (dispatch) => (options, handler) => {
  const { opaque: attempt } = options as Dispatcher.RequestOptions<Attempt | undefined>;
  const start = handler.onRequestStart?.bind(handler);
  handler.onRequestStart = (controller, context) => {
    if (attempt) attempt.sent = true;
    start?.(controller, context);
  };
  return dispatch(options, handler);
};

function toHeaders(received: Dispatcher.ResponseData["headers"]): Headers {
  const headers = new Headers();
  for (const name of ["content-type", "location", "mcp-session-id"]) {
    const value = received[name];
    if (typeof value === "string") headers.set(name, value);
  }
  return headers;
}

/** Passes chunks on until one body, or one server-sent event, outgrows the limit. */
async function* limited(
  body: AsyncIterable<Buffer>,
  limit: () => number,
  onOverflow: () => void,
  per: "body" | "event",
): AsyncGenerator<Buffer, void> {
  let size = 0;
  for await (const chunk of body) {
    size += chunk.length;
    if (size > MAX_ANSWER_BYTES && size > limit()) {
      onOverflow();
      throw new Error("the answer is too large");
    }
    if (per === "event" && (chunk.includes("\n\n") || chunk.includes("\n\r\n"))) size = 0;
    yield chunk;
  }
}
