import { type CallToolResult, type ContentBlock, isSpecType } from "@modelcontextprotocol/server";
import { httpNote, unsaidStructure } from "@/lib/client/result-notes";
import type { CallOutcome, ResultPage } from "@/lib/execution/call-request";
import {
  holdsExact,
  isJsonObject,
  type JsonObject,
  replaceExact,
  stringifyJson,
} from "@/lib/platform/json";

/** The revision of MCP that brought each. Revisions are dates, and compare as text. */
const SINCE = { audio: "2025-03-26", resourceLinks: "2025-06-18", structuredContent: "2025-06-18" };

const HAND_OVER_LINK =
  "The user must confirm this call; a reply in the conversation does not do that. Give them the link in approvalUrl, exactly as it is, and do not open it yourself. Repeat the call unchanged once they say that they have confirmed it.";

export function jsonText(value: unknown): ContentBlock {
  return { type: "text", text: stringifyJson(value) };
}

/**
 * An error or a wait for approval. Clients check `structuredContent` against a tool's output schema
 * even then, so a tool that has one gets text alone. So does a run with a budget for its results.
 */
export function refusalResult(body: object, isTextOnly: boolean): CallToolResult {
  return {
    isError: true,
    content: [jsonText(body)],
    ...(!isTextOnly && { structuredContent: { ...body } }),
  };
}

/** One block that a client's revision does not know would cost it the whole answer. */
function blockFor(revision: string, given: JsonObject): ContentBlock {
  // A priority is only a hint, and one written with 17 digits must not turn an image into text.
  const block = holdsExact(given.annotations)
    ? { ...given, annotations: replaceExact(given.annotations, Number) }
    : given;
  if (!isSpecType.ContentBlock(block)) return jsonText(given);
  if (block.type === "resource_link" && revision < SINCE.resourceLinks) return jsonText(given);
  if (block.type === "audio" && revision < SINCE.audio) {
    const text = `[Audio (${block.mimeType}) was left out: MCP ${revision} cannot carry it.]`;
    return { type: "text", text };
  }
  return block as ContentBlock;
}

/** Structured content as text, where a client would otherwise not see it. */
function structureText(
  revision: string,
  content: ContentBlock[],
  structured: unknown,
): string | undefined {
  const texts = content.flatMap((block) => (block.type === "text" ? block.text : []));
  // For anything but an object the SDK would add the text itself, with masks in it.
  const hasNoText = (isJsonObject(structured) ? content : texts).length === 0;
  const isUnseen = hasNoText || revision < SINCE.structuredContent;
  return isUnseen ? unsaidStructure(texts, structured) : undefined;
}

export function toMcpResult(
  outcome: CallOutcome,
  isTextOnly: boolean,
  revision: string,
): CallToolResult {
  if (outcome.status === "approval_required") {
    const message = outcome.approvalUrl ? HAND_OVER_LINK : outcome.message;
    return refusalResult({ ...outcome, message }, isTextOnly);
  }
  const { status, callId, replayed, result, http, warning, shortened, projected } = outcome;
  const resultId = (shortened ?? projected)?.resultId;
  const isError = status === "tool_error";
  const content = result.content.map((block) => blockFor(revision, block));
  const { structuredContent } = result;
  for (const text of [
    structureText(revision, content, structuredContent),
    httpNote(http),
    warning,
  ]) {
    if (text) content.push({ type: "text", text });
  }
  return {
    content,
    ...(structuredContent !== undefined && !(isError && isTextOnly) && { structuredContent }),
    isError,
    _meta: {
      "toolcrib/call": callId,
      ...(replayed && { "toolcrib/replayed": true }),
      ...(resultId && { "toolcrib/result": resultId }),
    },
  };
}

export function toMcpPage({ result, nextOffset }: ResultPage, revision: string): CallToolResult {
  return {
    content: result.content.map((block) => blockFor(revision, block)),
    ...(nextOffset !== undefined && { _meta: { "toolcrib/nextOffset": nextOffset } }),
  };
}
