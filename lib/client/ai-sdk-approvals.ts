import type { ModelMessage, ToolApprovalResponse, ToolCallPart } from "ai";
import { stringifyJson } from "./json.js";

/** A tool call, and what its user said when the AI SDK asked about it. */
export interface Responded {
  call: ToolCallPart;
  response: ToolApprovalResponse;
}

/**
 * The responses that the SDK acts on: in the last message, the first for each call that has no
 * result yet. A model may use an id again, so a request is about the nearest call before it.
 */
export function responsesIn(messages: ModelMessage[]): Responded[] {
  const last = messages.at(-1);
  if (last?.role !== "tool") return [];
  const calls = new Map<string, ToolCallPart>();
  const askedAbout = new Map<string, ToolCallPart | undefined>();
  for (const { role, content } of messages) {
    if (role !== "assistant" || typeof content === "string") continue;
    for (const part of content) {
      if (part.type === "tool-call") calls.set(part.toolCallId, part);
      if (part.type === "tool-approval-request") {
        askedAbout.set(part.approvalId, calls.get(part.toolCallId));
      }
    }
  }

  const settled = new Set(
    last.content.flatMap((part) => (part.type === "tool-result" ? part.toolCallId : [])),
  );
  return last.content.flatMap((response) => {
    if (response.type !== "tool-approval-response") return [];
    const call = askedAbout.get(response.approvalId);
    if (!call || settled.has(call.toolCallId)) return [];
    settled.add(call.toolCallId);
    return { call, response };
  });
}

/** The user's yes to this very call and input, if the messages end with one. */
export function approvalOf(
  messages: ModelMessage[],
  { toolCallId, toolName, input }: Omit<ToolCallPart, "type">,
): ToolApprovalResponse | undefined {
  return responsesIn(messages).find(
    ({ call, response }) =>
      response.approved === true &&
      call.toolCallId === toolCallId &&
      call.toolName === toolName &&
      stringifyJson(call.input) === stringifyJson(input),
  )?.response;
}
