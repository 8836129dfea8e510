import { type CallToolResult, type ContentBlock, isSpecType } from "@modelcontextprotocol/server";
import type { CallOutcome } from "@/lib/execution/call-request";
import { isJsonObject, stringifyJson } from "@/lib/platform/json";

export function jsonText(value: unknown): ContentBlock {
  return { type: "text", text: stringifyJson(value) };
}

/**
 * An error or a wait for approval. Clients check `structuredContent` against a tool's output schema
 * even then, so a tool that has one gets text alone.
 */
export function refusalResult(body: object, hasOutputSchema: boolean): CallToolResult {
  return {
    isError: true,
    content: [jsonText(body)],
    ...(!hasOutputSchema && { structuredContent: { ...body } }),
  };
}

export function toMcpResult(outcome: CallOutcome, hasOutputSchema: boolean): CallToolResult {
  if (outcome.status === "approval_required") return refusalResult(outcome, hasOutputSchema);
  const { status, callId, replayed, result } = outcome;
  const isError = status === "tool_error";
  // One block that MCP does not know would cost the caller the whole answer.
  const content = result.content.map((block) =>
    isSpecType.ContentBlock(block) ? (block as ContentBlock) : jsonText(block),
  );
  const { structuredContent } = result;
  const structured = structuredContent !== undefined;
  // For anything but an object the SDK would add the text itself, with masks in it.
  const needsText = isJsonObject(structuredContent)
    ? content.length === 0
    : structured && !content.some(({ type }) => type === "text");
  return {
    content: needsText ? [...content, jsonText(structuredContent)] : content,
    ...(structured && !(isError && hasOutputSchema) && { structuredContent }),
    isError,
    _meta: { "toolcrib/call": callId, ...(replayed && { "toolcrib/replayed": true }) },
  };
}
