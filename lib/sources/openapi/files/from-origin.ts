import { Failure } from "@/lib/platform/errors";
import { cutText } from "@/lib/platform/text";
import type { OpenApiSource } from "@/lib/sources/config";
import { headerOf, type Reply, type Unanswered } from "@/lib/sources/http/exchange";
import type { Answer, Send } from "../call/send";
import { wasTooBusy } from "../call/status";
import { charsetOf } from "../media-type";
import { MAX_SPEC_BYTES, type Tally, tooLarge } from "../spec/limits";
import type { Part } from "./join-files";
import type { SpecPlace } from "./place";

/** For all the files together, unless the source's timeout for one is longer. */
const MAX_FETCHING_MS = 120_000;

/** A spec on the web. Its other files are those of the origin that served it. */
export async function openOrigin(
  specUrl: URL,
  { baseUrl, timeoutMs }: OpenApiSource,
  send: Send,
  tally: Tally,
): Promise<SpecPlace> {
  const deadline = performance.now() + Math.max(timeoutMs, MAX_FETCHING_MS);

  async function get(
    url: URL,
    options: { withCredentials: boolean; staysHome: boolean },
  ): Promise<(Answer & Reply) | Unanswered> {
    const request = { method: "GET", url, headers: {} };
    const reply = await send(request, { ...options, maxBytes: MAX_SPEC_BYTES });
    if (reply.kind === "too_large") throw tooLarge();
    tally.addFile(reply.kind === "reply" ? reply.body.length : 0);
    return reply;
  }

  const trusted = baseUrl === undefined || new URL(baseUrl).origin === specUrl.origin;
  const first = await get(specUrl, { withCredentials: trusted, staysHome: false });
  if (first.kind !== "reply" || first.status >= 300) {
    throw unavailable("The spec could not be fetched from specUrl", first);
  }
  const withCredentials = trusted && first.atHome;

  async function partAt(address: string): Promise<Part> {
    if (performance.now() > deadline) {
      throw new Failure("backend_unavailable", "The spec's files could not be fetched in time.");
    }
    const url = new URL(address);
    const reply = await get(url, { withCredentials, staysHome: true });
    // A file that is only out of reach for now must not take its operations out of the catalog.
    if (reply.kind !== "reply" || reply.status >= 500 || wasTooBusy(reply)) {
      throw unavailable(
        `The spec's file ${cutText(url.pathname, 200)} could not be fetched`,
        reply,
      );
    }
    if (reply.status < 300) return fileOf(reply);
    if (reply.status < 400) return { fault: "was not followed: it redirects away from the spec" };
    return { fault: `names a file whose server answered HTTP ${reply.status}` };
  }

  return { main: fileOf(first), partAt };
}

function fileOf(reply: Answer & Reply): SpecPlace["main"] {
  const charset = charsetOf(headerOf(reply, "content-type"));
  return { content: reply.body, charset, url: reply.asked().href.replace(/#.*/s, "") };
}

function unavailable(what: string, reply: Reply | Unanswered): Failure {
  const why = reply.kind === "reply" ? `it answered HTTP ${reply.status}` : reply.reason;
  return new Failure("backend_unavailable", `${what}: ${why}.`);
}
