import type { Dispatcher } from "undici";
import { OR_ANY_TYPE } from "@/lib/catalog/definition";
import { isFailure, messageOf } from "@/lib/platform/errors";
import { TIMED_OUT } from "@/lib/platform/network-error";
import { USER_AGENT } from "@/lib/platform/user-agent";
import type { Connection } from "@/lib/sources/backend";
import type { OpenApiSource } from "@/lib/sources/config";
import { openCredentials } from "@/lib/sources/http/credentials";
import {
  exchange,
  type HttpRequest,
  headerOf,
  type Reply,
  type TooLarge,
  type Unanswered,
} from "@/lib/sources/http/exchange";
import { decompress } from "./decompress";
import { secretsOf } from "./secrets";
import { shownHeaders } from "./shown-headers";

const MAX_REDIRECTS = 5;
const REDIRECTS = new Set([301, 302, 303, 307, 308]);
const DEFAULT_ACCEPT = `application/json${OR_ANY_TYPE}`;
/** These describe the one request, so a configured header does not replace them. */
const OWN_HEADERS = ["content-type", "toolcrib-context", "idempotency-key", "traceparent"];

export type Answer = (Reply | TooLarge) & {
  /** What was asked last, with no credential in it. */
  asked(): URL;
  /** The headers that an agent may see. */
  shown: Record<string, string>;
  redirects: number;
  /** Whether every redirect stayed within the first origin. */
  atHome: boolean;
};

export interface SendOptions {
  maxBytes: number;
  withCredentials: boolean;
  /** Whose credentials those are, if not the source's. */
  connection?: Connection;
  /** A redirect to another origin is the answer. */
  staysHome?: boolean;
  signal?: AbortSignal;
}

export type Send = (request: HttpRequest, options: SendOptions) => Promise<Answer | Unanswered>;

/**
 * Sends a source's requests within its timeout. Only GET and HEAD follow redirects, and once one
 * leaves the origin it carries nothing of the first request: no credential, context or argument.
 */
export function openSender(
  agent: Dispatcher,
  config: OpenApiSource,
  own = openCredentials(config),
): Send {
  return async (request, { maxBytes, withCredentials, connection, staysHome, signal }) => {
    const credentials = connection?.credentials ?? own;
    const deadline = performance.now() + config.timeoutMs;
    const follows = (request.method === "GET" || request.method === "HEAD") && !request.body;
    let { url } = request;
    let atHome = true;
    let redirects = 0;
    let renewals = 0;
    /** Of the answer that had the request sent again. */
    let httpStatus: number | undefined;
    const failed = (reason: string): Unanswered => ({
      kind: redirects === 0 ? "not_sent" : "no_answer",
      reason,
      httpStatus,
    });

    for (;;) {
      const authorized = atHome && withCredentials;
      const target = new URL(url.href);
      const headers: Record<string, string> = { accept: DEFAULT_ACCEPT, "user-agent": USER_AGENT };
      if (atHome) Object.assign(headers, request.headers);
      try {
        if (authorized) await credentials.apply(target, headers);
      } catch (error) {
        const failure = failed(messageOf(error).replace(/\.$/, ""));
        return isFailure(error, "connection_required")
          ? { ...failure, unconnected: true }
          : failure;
      }
      for (const name of OWN_HEADERS) {
        const value = request.headers[name];
        if (value && atHome) headers[name] = value;
      }
      if (performance.now() >= deadline) return failed(TIMED_OUT);

      const outgoing = { method: request.method, url: target, headers, body: request.body };
      const reply = await exchange(agent, outgoing, { maxBytes, deadline, signal });
      if (!("status" in reply)) return reply.kind === "not_sent" ? failed(reply.reason) : reply;
      httpStatus = reply.status;
      if (reply.status !== 401 && authorized) credentials.confirm();
      // A 401 says that the request was not applied, so a write may go again too.
      const isStale =
        reply.status === 401 && authorized && credentials.invalidate(headers.authorization);
      if (isStale && renewals++ < credentials.renewals) continue;

      const secrets = secretsOf(connection ?? config, headers);
      const location = headerOf(reply, "location");
      const redirected = follows && REDIRECTS.has(reply.status) && redirects < MAX_REDIRECTS;
      const next = redirected ? webUrl(location, url) : undefined;
      if (!next || (staysHome && next.origin !== url.origin)) {
        const whole = reply.kind === "reply" ? await decompress(reply, maxBytes) : reply;
        if (!("status" in whole)) return { ...whole, httpStatus };
        const asked = (): URL => new URL(secrets.removeFrom(url.href));
        const shown = shownHeaders(reply, secrets);
        return Object.assign(whole, { asked, shown, redirects, atHome });
      }
      redirects++;
      atHome &&= next.origin === url.origin;
      url = atHome ? next : new URL(secrets.removeFrom(next.href));
    }
  };
}

function webUrl(location: string, from: URL): URL | undefined {
  // Bytes outside ASCII go back just as they came.
  const escaped = location.replace(/[\x80-\xff]/g, (byte) => `%${byte.charCodeAt(0).toString(16)}`);
  const url = escaped && URL.canParse(escaped, from) ? new URL(escaped, from) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url : undefined;
}
