import { guardedAgent } from "@/lib/platform/address-guard";
import { isFailure } from "@/lib/platform/errors";
import { reasonOf } from "@/lib/platform/network-error";
import { decodeText } from "@/lib/platform/text";
import { USER_AGENT } from "@/lib/platform/user-agent";
import { MAX_ANSWER_BYTES } from "@/lib/sources/backend";
import type { Credentials } from "@/lib/sources/http/credentials";
import { type ExchangeOptions, exchange, type Head, headerOf } from "@/lib/sources/http/exchange";
import { scopesAskedBy } from "./authorization";
import { type EventHandlers, readEvents } from "./event-stream";
import { classifyHttpRefusal, readRetryAfter } from "./http-refusal";
import type { Outgoing, Refusal } from "./transport";

export interface WireRequest {
  method: "GET" | "POST" | "DELETE";
  url: URL;
  headers: Record<string, string>;
  /** Whether it names a session, which the server may have forgotten. */
  inSession: boolean;
  /** What a POST carries, or what a GET resumes. */
  message?: Outgoing;
  /** Told of an answer that is an event stream, as it arrives. */
  events?: EventHandlers;
  /** Told of a 2xx answer before any of its body. */
  onAccepted?(head: Head): void;
}

/** A 2xx answer, to its end. An event stream leaves no body. */
export type Accepted = Head & { kind: "reply"; body: Buffer };

export interface HttpWire {
  /** Never rejects. */
  send(request: WireRequest): Promise<Accepted | Refusal>;
  close(): Promise<void>;
}

const MAX_REDIRECTS = 5;
/** How long a stream may stay open after its answer. One that ends by itself frees its socket. */
const LINGER_MS = 1000;

export function isEventStream(head: Head): boolean {
  return /^text\/event-stream/i.test(headerOf(head, "content-type"));
}

/** What both HTTP transports send through: guarded, credentialed and limited in size. */
export function openHttpWire(credentials: Credentials): HttpWire {
  const agent = guardedAgent();
  const renewable = credentials.renewals > 0;

  async function send(request: WireRequest): Promise<Accepted | Refusal> {
    const { method, message, events, inSession } = request;
    const posted = method === "POST" ? message : undefined;
    let { url } = request;
    let lingering: NodeJS.Timeout | undefined;
    const options: ExchangeOptions = {
      maxBytes: message?.maxBytes ?? MAX_ANSWER_BYTES,
      onStart(drop) {
        if (message?.settled) return drop();
        if (message) message.drop = drop;
        if (posted) posted.sent = true;
      },
      streamOf(head) {
        if (head.status < 200 || head.status >= 300) return undefined;
        credentials.confirm();
        request.onAccepted?.(head);
        if (!events || !isEventStream(head)) return undefined;
        const read = readEvents(events);
        return (chunk) => {
          const fits = read(chunk);
          if (message?.settled && message.drop) lingering ??= setTimeout(message.drop, LINGER_MS);
          return fits;
        };
      },
    };

    for (let redirects = 0, renewals = 0; ; ) {
      const headers: Record<string, string> = { "user-agent": USER_AGENT };
      Object.assign(headers, request.headers);
      try {
        await credentials.apply(url, headers);
      } catch (error) {
        const cause = isFailure(error) ? error : undefined;
        return { kind: "not_sent", reason: reasonOf(error), cause };
      }
      Object.assign(headers, posted?.headers);
      const answer = await exchange(agent, { method, url, headers, body: posted?.text }, options);
      clearTimeout(lingering);
      if (answer.kind !== "reply" || answer.status < 300) return answer;

      const { status } = answer;
      const next = redirects++ < MAX_REDIRECTS ? redirectOf(answer, method, url) : undefined;
      const isStale = status === 401 && credentials.invalidate(headers.authorization);
      const renews = isStale && renewals++ < credentials.renewals;
      if (!next && !renews) {
        const scopes = status === 403 && scopesAskedBy(headerOf(answer, "www-authenticate"));
        if (scopes) return { kind: "http_error", status, scopes };
        const body = decodeText(answer.body) ?? "";
        const retryAfter = readRetryAfter(answer.headers["retry-after"]);
        return classifyHttpRefusal({ status, body, inSession, renewable, retryAfter });
      }
      // Either answer says that the request was not applied, so a write may go again too.
      if (posted) posted.sent = false;
      url = next ?? url;
    }
  }

  return { send, close: () => agent.destroy() };
}

/** Only one that keeps the method and the origin is followed. */
function redirectOf(answer: Head, method: string, from: URL): URL | undefined {
  const followed = method === "GET" ? [301, 302, 303, 307, 308] : [307, 308];
  return followed.includes(answer.status)
    ? withinOrigin(headerOf(answer, "location"), from)
    : undefined;
}

export function withinOrigin(address: string, base: URL): URL | undefined {
  const url = address && URL.canParse(address, base) ? new URL(address, base) : undefined;
  return url?.origin === base.origin ? url : undefined;
}
