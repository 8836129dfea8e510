import { isContainer, type Json, type JsonObject } from "@/lib/platform/json";
import type { ToolResult } from "@/lib/sources/backend";

/** Far deeper than real answers, and shallow enough for the JSON readers of callers' languages. */
const MAX_ANSWER_DEPTH = 256;

export function isWithinDepth(value: Json | undefined, depth: number = MAX_ANSWER_DEPTH): boolean {
  if (!isContainer(value)) return true;
  const members = Array.isArray(value) ? value : Object.values(value);
  return depth > 0 && members.every((member) => isWithinDepth(member, depth - 1));
}

function notice(what: string): JsonObject {
  const text = `${what} is nested deeper than the limit of ${MAX_ANSWER_DEPTH} levels, and was left out.`;
  return { type: "text", text };
}

/** A result that can be stored and sent. Text is never cut, however deep the JSON that it spells. */
export function withinDepth({ content, structuredContent }: ToolResult): ToolResult {
  const blocks = content.map((block) =>
    isWithinDepth(block) ? block : notice("A part of the answer"),
  );
  return isWithinDepth(structuredContent)
    ? { content: blocks, ...(structuredContent !== undefined && { structuredContent }) }
    : { content: [...blocks, notice("The answer's structured content")] };
}
