import { isNote } from "@/lib/client/result-notes";
import type { Answer } from "@/lib/execution/call-request";
import { stringifyJson } from "@/lib/platform/json";

/** A call's answer, or a page of a kept result. */
export type Shown = Pick<Answer, "result" | "warning">;

/** How a note tells a model to read on, in a run that lists `read_result` and in one that does not. */
const CALL_TO_READ =
  /read_result (\{"resultId".*\})|execute_tool \{"tool":"read_result","arguments":(\{.*\})\}/;

export function resultText({ content, structuredContent }: Answer["result"]): string {
  if (structuredContent !== undefined) return stringifyJson(structuredContent, 2);
  return content
    .map(({ type, text, mimeType }) =>
      typeof text === "string" ? text : `[${mimeType ?? type}, which --json prints]`,
    )
    .join("\n");
}

function withCommand(note: string, runId: string): string {
  return note.replace(CALL_TO_READ, (_call, listed?: string, executed?: string) => {
    const quoted = `'${(listed ?? executed ?? "").replaceAll("'", "'\\''")}'`;
    return `\`toolcrib call read_result ${quoted} --run ${runId}\``;
  });
}

/** The data, which a script may read, apart from what Toolcrib says about it. */
export function dataAndNotes(shown: Shown, runId: string): { data: string; notes: string[] } {
  const { result, warning } = shown;
  const notes = result.content.filter(isNote).map(({ text }) => withCommand(String(text), runId));
  return {
    data: resultText({ ...result, content: result.content.filter((block) => !isNote(block)) }),
    notes: warning ? [...notes, warning] : notes,
  };
}
