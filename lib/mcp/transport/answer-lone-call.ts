import { SERVER_INFO_META_KEY } from "@modelcontextprotocol/server";
import { HTTP_STATUS, jsonReply } from "@/lib/api/error-reply";
import type { Outgoing } from "@/lib/api/outgoing";
import { isJsonObject, stringifyJson } from "@/lib/platform/json";
import type { CallReply, ToolCall } from "../in-flight/answer-call";
import { SERVER_INFO } from "../server";
import { type LoneCall, MODERN } from "./lone-call";

/** A proxy may give up on a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

function eventOf(message: object): string {
  return `event: message\ndata: ${stringifyJson(message)}\n\n`;
}

/** Older revisions take only an object as `structuredContent`. */
function inRevision(revision: string, result: CallReply): object {
  const { structuredContent: value, _meta } = result;
  if (revision === MODERN) {
    return {
      resultType: "complete",
      ...result,
      _meta: { ..._meta, [SERVER_INFO_META_KEY]: SERVER_INFO },
    };
  }
  if (value === undefined || isJsonObject(value)) return result;
  return { ...result, structuredContent: { result: value } };
}

/** The reply is sent whole, unless something has to be said before the answer. */
export function answerLoneCall(
  { signal }: Request,
  call: LoneCall,
  answer: (call: ToolCall) => Promise<CallReply>,
): Promise<Outgoing> {
  const { id, revision } = call;
  return new Promise((resolve, reject) => {
    let stream: ReadableStreamDefaultController<Uint8Array> | undefined;
    let hasEnded = false;
    let isWithheld = false;
    const keepAlive = setInterval(() => write(": keepalive\n\n"), KEEP_ALIVE_MS);

    function end(): void {
      hasEnded = true;
      clearInterval(keepAlive);
    }

    function write(text: string): void {
      if (hasEnded) return;
      if (!stream) {
        const start = (opened: typeof stream): void => {
          stream = opened;
        };
        resolve(new Response(new ReadableStream({ start, cancel: end }), { headers: HEADERS }));
      }
      stream?.enqueue(Buffer.from(text));
    }

    function withholdReply(): void {
      isWithheld = true;
    }

    answer({ ...call, signal, send: (message) => write(eventOf(message)), withholdReply })
      .then((result) => {
        const message = { result: inRevision(revision, result), jsonrpc: "2.0", id };
        if (stream || isWithheld) {
          write(isWithheld ? ": cancelled\n\n" : eventOf(message));
          if (!hasEnded) stream?.close();
        } else if (signal.aborted)
          resolve({ status: HTTP_STATUS.cancelled, headers: {}, whole: "" });
        else if (revision === MODERN) resolve(jsonReply(message, 200));
        else resolve({ status: 200, headers: HEADERS, whole: eventOf(message) });
      })
      .catch((error: unknown) => (stream ? stream.error(error) : reject(error)))
      .finally(end);
  });
}
