import { ProtocolErrorCode } from "@modelcontextprotocol/client";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import {
  type AnswerCodes,
  type Dispatch,
  type DispatchOutcome,
  MAX_ANSWER_BYTES,
} from "@/lib/sources/backend";
import { MAX_ROUNDS, UNASKED, type Unasked } from "@/lib/sources/question";
import { whenToRetry } from "./http-refusal";
import { readInputRequests, readLinks } from "./read-questions";
import type { Reply } from "./transport";

type Answered = Extract<DispatchOutcome, { kind: "answered" }>;
type Asking = Pick<Dispatch, "canAsk" | "resumed">;

const UNREADABLE_BLOCK = "A part of the answer is a list where a block belongs, and was left out.";
const STALE_CODES = new Set([-32601, -32602]);

// The official SDKs report an unknown tool or bad parameters as an error result in these words.
const STALE_TEXT =
  /^MCP error -3260[12]\b|^Unknown tool\b|^Tool \S+ (not found|disabled)|^Input validation error|validation errors? for \w+Arguments/;

/** What the reply to a `tools/call` means to the caller. */
export function toOutcome(reply: Reply, asking: Asking): DispatchOutcome {
  if ("code" in reply && reply.code === ProtocolErrorCode.MissingRequiredClientCapability) {
    return unfinished(wantsToAsk(reply) ? UNASKED.caller : UNASKED.other);
  }
  switch (reply.kind) {
    case "result":
      return reply.result.resultType === "input_required"
        ? fromInputRequired(reply.result, asking)
        : fromResult(reply.result);
    case "rpc_error":
      return fromRpcError(reply);
    case "http_error":
      return fromHttpError(reply);
    case "not_utf8":
      return toolError(
        "The tool ran, but its answer is not valid UTF-8, so it cannot be passed on unchanged.",
      );
    case "too_large":
      return toolError(
        `The tool ran, but its answer is over the limit of ${MAX_ANSWER_BYTES / 1024 / 1024} MB. Ask for less.`,
      );
    case "expired":
      return { kind: "not_sent", reason: reply.reason };
    default:
      return { kind: reply.kind, reason: reply.reason };
  }
}

export function codesOf(reply: Reply | undefined): AnswerCodes {
  if (!reply) return {};
  const status = "httpStatus" in reply ? reply.httpStatus : "status" in reply && reply.status;
  const code = "code" in reply && reply.code;
  return {
    ...(status && status >= 300 && { httpStatus: status }),
    // The server chooses it, and anything but a small whole number could be a value.
    ...(typeof code === "number" && (code | 0) === code && { rpcCode: code }),
  };
}

function wantsToAsk(reply: Reply): boolean {
  const data = "data" in reply && reply.data;
  const required = isJsonObject(data) && data.requiredCapabilities;
  return !isJsonObject(required) || "elicitation" in required;
}

/** The tool has run up to its question, so its key is used. */
function unfinished(unasked: Unasked): DispatchOutcome {
  return { ...toolError("The tool did not finish."), unasked };
}

function fromInputRequired(result: JsonObject, asking: Asking): DispatchOutcome {
  const isLast = (asking.resumed?.round ?? 0) >= MAX_ROUNDS;
  const asked = isLast ? UNASKED.many : readInputRequests(result, asking.canAsk);
  return typeof asked === "string" ? unfinished(asked) : { kind: "asked", ...asked };
}

function fromRpcError({ code, message, data }: Extract<Reply, { kind: "rpc_error" }>): Answered {
  if (code === ProtocolErrorCode.UrlElicitationRequired) {
    return { ...toolError(message), turnedAway: true, links: readLinks(data) };
  }
  const answer = toolError(message, STALE_CODES.has(code) || STALE_TEXT.test(message));
  return data == null
    ? answer
    : { ...answer, result: { ...answer.result, structuredContent: { data } } };
}

/** Some servers give text, or one block, where a list of blocks belongs. */
function blocksOf(content: Json | undefined): JsonObject[] {
  return [content ?? []].flat().flatMap((item): JsonObject[] => {
    if (isJsonObject(item)) return [item];
    if (item === null) return [];
    return [{ type: "text", text: Array.isArray(item) ? UNREADABLE_BLOCK : String(item) }];
  });
}

function fromHttpError(reply: Extract<Reply, { kind: "http_error" }>): DispatchOutcome {
  const { status, message, retryAfter } = reply;
  const said = `The backend answered HTTP ${status}${message ? `: ${message}` : "."}`;
  // After any other status a write may have happened, and nothing should invite a repeat.
  if (status !== 429) return toolError(said);
  const when = retryAfter ? whenToRetry(retryAfter) : "later";
  return {
    ...toolError(`${said}\nThe tool did not run. Try again ${when}.`),
    http: { status, headers: retryAfter ? { "retry-after": retryAfter } : {} },
    turnedAway: true,
  };
}

function fromResult(result: JsonObject): DispatchOutcome {
  // `toolResult` is what servers answered with before 2024-11-05.
  const { content, toolResult, structuredContent = toolResult, resultType = "complete" } = result;
  if (resultType !== "complete") {
    return toolError("The tool deferred its answer, which is not relayed.");
  }
  const blocks = blocksOf(content);
  const isError = result.isError === true;
  const text = blocks[0]?.text;
  const stale = isError && typeof text === "string" && STALE_TEXT.test(cutText(text, 500));
  return {
    kind: "answered",
    isError,
    result: { content: blocks, ...(structuredContent != null && { structuredContent }) },
    ...(stale && { stale }),
  };
}

function toolError(text: string, stale = false): Answered {
  const result = { content: [{ type: "text", text }] };
  return { kind: "answered", isError: true, result, ...(stale && { stale }) };
}
