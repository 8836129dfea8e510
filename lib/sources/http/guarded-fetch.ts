import { guardedAgent } from "@/lib/platform/address-guard";
import { USER_AGENT } from "@/lib/platform/user-agent";
import { exchange, headerOf } from "./exchange";

const MAX_REPLY_KB = 256;

export type Fetch = (url: string | URL, init?: RequestInit) => Promise<Response>;

/**
 * The `fetch` that OAuth libraries are given: one small answer by `deadline`, from an address that a
 * source may use, with no redirect followed. It throws what `fail` makes of our own words.
 */
export function guardedFetch(deadline: number, fail: (why: string) => Error): Fetch {
  return async (url, { method = "GET", headers, body } = {}) => {
    const agent = guardedAgent();
    const request = {
      method,
      url: new URL(url),
      headers: { "user-agent": USER_AGENT, ...Object.fromEntries(new Headers(headers)) },
      body: body?.toString(),
    };
    const answer = await exchange(agent, request, { maxBytes: MAX_REPLY_KB * 1024, deadline });
    await agent.destroy();
    if (answer.kind === "too_large") throw fail(`its answer is over ${MAX_REPLY_KB} KB`);
    if (answer.kind !== "reply") throw fail(answer.reason);
    const { status } = answer;
    if (status > 599) throw fail(`it answered HTTP ${status}`);
    return new Response(hasBody(status) ? new Uint8Array(answer.body) : null, {
      status,
      headers: Object.keys(answer.headers).map((name): [string, string] => [
        name,
        headerOf(answer, name),
      ]),
    });
  };
}

/** A `Response` cannot be made with the others and a body. */
export function hasBody(status: number): boolean {
  return ![204, 205, 304].includes(status);
}
