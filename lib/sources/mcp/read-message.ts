// The SDK's reader would round long numbers, replace bytes that are not UTF-8, and drop what its
// schemas refuse, which leaves a call waiting.
import {
  isJsonNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
} from "@/lib/platform/json";
import type { Progress } from "@/lib/platform/request";
import { decodeText } from "@/lib/platform/text";
import { edgesOf } from "./split-lines";
import type { Reply } from "./transport";

export type Incoming =
  | { kind: "reply"; id: number; reply: Reply }
  | { kind: "request"; id: Json; method: string; params: JsonObject }
  | { kind: "notification"; method: string; params: JsonObject };

// Serializers put the id before or after the result. Any other `id` is the tool's own data.
const ID_FIRST = /^\s*\{\s*(?:"jsonrpc"\s*:\s*"2\.0"\s*,\s*)?"id"\s*:\s*"?(\d+)/;
const ID_LAST = /"id"\s*:\s*"?(\d+)"?\s*(?:,\s*"jsonrpc"\s*:\s*"2\.0"\s*)?\}\s*$/;

const NOT_UTF8: Reply = { kind: "not_utf8" };

export function nonsense(reason: string): Reply & { kind: "no_answer" } {
  return { kind: "no_answer", reason, cause: "nonsense" };
}

/** One message or a batch. Nothing for a banner or a log line, which many servers print. */
export function readMessages(bytes: Buffer): Incoming[] {
  const intact = decodeText(bytes);
  let parsed: Json;
  try {
    // Garbled text still says whom it is for.
    parsed = parseJson(intact ?? bytes.toString()) as Json;
  } catch {
    const reply = intact ? nonsense("its answer is not valid JSON") : NOT_UTF8;
    return [{ kind: "reply", id: idInEdges(edgesOf(bytes)), reply }];
  }

  const messages: Incoming[] = [];
  for (const message of Array.isArray(parsed) ? parsed : [parsed]) {
    if (!isJsonObject(message) || message.jsonrpc !== "2.0") continue;
    const { id, method } = message;
    const params = isJsonObject(message.params) ? message.params : {};
    if (typeof method !== "string") {
      const reply = replyOf(message);
      messages.push({ kind: "reply", id: idOf(id), reply: intact ? reply : garbled(reply) });
    } else if (typeof id === "string" || isJsonNumber(id)) {
      messages.push({ kind: "request", id, method, params });
    } else {
      messages.push({ kind: "notification", method, params });
    }
  }
  return messages;
}

/** The request that an answer is for, when only the answer's two ends can be read. Else NaN. */
export function idInEdges(edges: string): number {
  if (!/^\s*\{.*"(result|error)"\s*:/s.test(edges)) return Number.NaN;
  return Number((ID_FIRST.exec(edges) ?? ID_LAST.exec(edges))?.[1]);
}

/** Some servers give a number back as text. */
export function idOf(id: Json | undefined): number {
  return typeof id === "number" || typeof id === "string" ? Number(id) : Number.NaN;
}

export function progressOf({ progress, total, message }: JsonObject): Progress | undefined {
  if (!isJsonNumber(progress)) return undefined;
  return {
    progress,
    ...(isJsonNumber(total) && { total }),
    ...(typeof message === "string" && { message }),
  };
}

function garbled(reply: Reply): Reply {
  return reply.kind === "result" ? { kind: "not_utf8", garbled: reply.result } : NOT_UTF8;
}

function replyOf({ result, error }: JsonObject): Reply {
  if (isJsonObject(error) && typeof error.message === "string") {
    const code = typeof error.code === "number" ? error.code : 0;
    return { kind: "rpc_error", code, message: error.message, data: error.data };
  }
  if (isJsonObject(result) && !error) return { kind: "result", result };
  return nonsense("its answer holds neither a result nor an error");
}
