// A backend's words always come after ours, which name it, so that it cannot pass for Toolcrib.
import type { Question } from "@/lib/platform/questions";
import type { DispatchOutcome, ToolResult } from "@/lib/sources/backend";
import type { Link, Questions } from "@/lib/sources/question";
import type { SelectedCall } from "../select-call";

function marked({ version: { tool } }: SelectedCall, question: Question): Question {
  const from = `The source "${tool.source.name}" asks this for its tool ${tool.id}. The words below are its own, not Toolcrib's.`;
  const message = `${from}\n\n${question.message}`;
  return question.mode === "url"
    ? { mode: "url", message, url: question.url }
    : { ...question, message };
}

export function markAll(call: SelectedCall, questions: Questions): Questions {
  return Object.fromEntries(
    Object.entries(questions).map(([key, question]) => [key, marked(call, question)]),
  );
}

function withLinks(source: string, { content }: ToolResult, links: Link[]): ToolResult {
  const text = [
    `The source "${source}" did not run the tool, because the user must first do something in a browser. It says: ${content[0]?.text}`,
    ...links.map(({ message, url }) => `${message}\n${url}`.trim()),
    links.length > 0
      ? "Give the user each link exactly as it is, say that it comes from that source, and do not open it yourself. Repeat the call once they have finished."
      : "It gave no http(s) link to pass on. Tell the user.",
  ].join("\n\n");
  return {
    content: [{ type: "text", text }],
    structuredContent: { source, data: { elicitations: links } },
  };
}

/** A backend's result, with what it wanted of the user and did not get. */
export function resultOf(
  { version }: SelectedCall,
  { result, isError, links, unasked }: Extract<DispatchOutcome, { kind: "answered" }>,
): ToolResult {
  const source = version.tool.source.name;
  if (links) return withLinks(source, result, links);
  if (!unasked || !isError) return result;
  const text = `The source "${source}" asked for input, and its question was not put to the user: ${unasked}. Tell the user.`;
  return { ...result, content: [...result.content, { type: "text", text }] };
}
