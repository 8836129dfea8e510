import type { CallOutcome } from "./call.js";
import type { ErrorCode } from "./errors.js";
import { maskValue, stringifyJson, unmaskText } from "./json.js";
import { httpNote, unsaidStructure } from "./result-notes.js";
import type { Answered, ErrorBody, Tool, UnavailableTool } from "./wire.js";

const IMAGE_TYPES = ["image/jpeg", "image/png", "image/gif", "image/webp"] as const;

export interface Image {
  mediaType: (typeof IMAGE_TYPES)[number];
  /** In base64. */
  data: string;
}

/** What a model is told in reply to one tool call, before it is put in a provider's form. */
export interface Answer {
  isError: boolean;
  /** Never blank. */
  text: string;
  images: Image[];
  /** Tells of unknown arguments, more pages, or a `Location` to follow. `text` ends with it. */
  note?: string;
  /** What a search found. `text` holds the same, for a model that reads it there. */
  found?: Tool[];
  /** What it would have found, were no backend down. That is in `text` too. */
  unavailable?: UnavailableTool[];
  /** Which language to search in, if it found nothing in another. Also in `text`. */
  hint?: string;
}

export function jsonAnswer(value: object, isError: boolean): Answer {
  return { isError, text: stringifyJson(value), images: [] };
}

export function errorAnswer(error: ErrorBody<ErrorCode>): Answer {
  return jsonAnswer({ error }, true);
}

export function malformed(message: string): Answer {
  return errorAnswer({ code: "invalid_request", message, stage: "select", retryable: false });
}

export function outcomeAnswer(outcome: CallOutcome): Answer {
  if (outcome.status === "approval_required") {
    const { status, approvalId, approver } = outcome;
    const message =
      approver === "user"
        ? "Nothing was done yet: the user must confirm this call in the application; a reply in the conversation does not do that. " +
          "Tell them, and make the same call again once they have."
        : "Nothing was done yet: an operator must approve this call. " +
          "Tell the user, and make the same call again once it is approved.";
    return jsonAnswer({ status, approvalId, approver, message }, true);
  }
  return resultAnswer(outcome);
}

export function resultAnswer(outcome: Omit<Answered, "callId">): Answer {
  const body = escapeHalves(bodyOf(outcome));
  const note = escapeHalves([httpNote(outcome.http), outcome.warning].filter(Boolean).join("\n"));
  return {
    isError: outcome.status === "tool_error",
    text: note ? `${body}\n${note}` : body,
    images: outcome.result.content.flatMap((block) => imageOf(block) ?? []),
    ...(note && { note }),
  };
}

function bodyOf({ status, result }: Pick<Answered, "status" | "result">): string {
  const texts = result.content.filter((block) => !imageOf(block)).map(textOf);
  const structure = unsaidStructure(texts, result.structuredContent ?? undefined);
  const said = texts.join("\n");
  if (/[^\s\p{Cc}]/u.test(said)) return structure ? `${said}\n${structure}` : said;
  // Anthropic refuses text that is only white space.
  return structure ?? stringifyJson({ status, text: said || undefined });
}

/** Providers refuse a request that holds half of a surrogate pair. */
function escapeHalves(text: string): string {
  return text.replace(/\p{Cs}/gu, (half) => `\\u${half.charCodeAt(0).toString(16)}`);
}

/** For providers whose tool results have no error flag, or cannot hold an image. */
export function plainText({ isError, text, images }: Answer): string {
  return [isError ? `Error: ${text}` : text, ...images.map(imageNotice)].join("\n");
}

export function imageNotice({ mediaType }: Image): string {
  return `[An image (${mediaType}) cannot be shown here.]`;
}

function imageOf({ type, mimeType, data }: Record<string, unknown>): Image | undefined {
  const mediaType = IMAGE_TYPES.find((one) => one === mimeType);
  return type === "image" && mediaType && typeof data === "string" && data !== ""
    ? { mediaType, data }
    : undefined;
}

/** Base64 that a model cannot use would only fill its context. */
function textOf(block: Record<string, unknown>): string {
  if (block.type === "text") return String(block.text);
  const json = JSON.stringify(maskValue(block), (key, value) =>
    key === "data" || key === "blob" ? "(binary, left out)" : value,
  );
  return unmaskText(json);
}
