import { isJsonObject, type Json, type JsonObject, maskText, parseJson } from "@/lib/platform/json";
import { decodeText } from "@/lib/platform/text";
import { type Attempts, FIRST_ID, type Reply } from "./attempt";
import { edgesOf } from "./split-lines";

// Serializers put the id before or after the result. Any other `id` is the tool's own data.
const ID_FIRST = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*"?(\d+)/;
const ID_LAST = /"id"\s*:\s*"?(\d+)"?\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

const NOT_UTF8: Reply = { kind: "not_utf8" };
/** Unless it sees some answer, the SDK takes a stream's end for a break, and resumes it. */
const ANSWERED = `{"jsonrpc":"2.0","id":${FIRST_ID},"result":{}}`;

/**
 * Reads one message from a server, on any transport, and returns what the SDK is to see of it.
 * Answers and progress go straight to their attempts, since the SDK rounds long numbers, replaces
 * bytes that are not UTF-8, and drops what its schemas refuse, which leaves a call waiting.
 */
export function receive(bytes: Buffer, attempts: Attempts): string | undefined {
  const intact = decodeText(bytes);
  // Garbled text still says whom it is for.
  const text = intact ?? bytes.toString();
  let parsed: Json;
  try {
    parsed = parseJson(text) as Json;
  } catch {
    const reason = "its answer is not valid JSON";
    settleUnread(edgesOf(bytes), attempts, intact ? { kind: "no_answer", reason } : NOT_UTF8);
    return text;
  }

  let forSdk: string | undefined = text;
  for (const message of Array.isArray(parsed) ? parsed : [parsed]) {
    if (!isJsonObject(message) || message.jsonrpc !== "2.0") continue;
    const { method, params } = message;
    const id = idOf(message.id);
    if (method === "notifications/progress" && isJsonObject(params)) {
      attempts.get(idOf(params.progressToken))?.renew();
      if (message === parsed) forSdk = undefined;
    } else if (method === undefined && id >= FIRST_ID) {
      const reply = replyOf(message);
      attempts.get(id)?.settle(intact ? reply : garbled(reply));
      if (message === parsed) forSdk = ANSWERED;
    } else if (method !== undefined && message === parsed && "id" in message) {
      // The SDK's reply to a ping must bear the very id.
      forSdk = maskText(text);
    }
  }
  return forSdk;
}

/** Ends the attempt that an answer is for, when only the answer's two ends can be read. */
export function settleUnread(edges: string, attempts: Attempts, reply: Reply): void {
  if (!/^\s*\{.*"(result|error)"\s*:/s.test(edges)) return;
  const [, id] = ID_FIRST.exec(edges) ?? ID_LAST.exec(edges) ?? [];
  attempts.get(Number(id))?.settle(reply);
}

function garbled(reply: Reply): Reply {
  return reply.kind === "result" ? { kind: "not_utf8", garbled: reply.result } : NOT_UTF8;
}

/** Some servers give a number back as text. */
function idOf(id: Json | undefined): number {
  return typeof id === "number" || typeof id === "string" ? Number(id) : Number.NaN;
}

function replyOf({ result, error }: JsonObject): Reply {
  if (isJsonObject(error) && typeof error.message === "string") {
    const code = typeof error.code === "number" ? error.code : 0;
    return { kind: "rpc_error", code, message: error.message, data: error.data };
  }
  if (isJsonObject(result) && !error) return { kind: "result", result };
  return { kind: "no_answer", reason: "its answer holds neither a result nor an error" };
}
