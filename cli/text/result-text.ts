import type { Answer } from "@/lib/execution/call-request";
import { stringifyJson } from "@/lib/platform/json";

/** A call's answer, or a page of a kept result. */
export type Shown = Pick<Answer, "result" | "shortened" | "projected" | "warning"> & {
  nextOffset?: number;
};

/** The server's notes that no field of the reply announces. */
const UNANNOUNCED =
  /^(select was not applied:|select matched nothing\.|This page begins inside |There is nothing at or after |This result could not be projected )/;
/** How a note tells a model to read on, in a run that lists `read_result` and in one that does not. */
const CALL_TO_READ =
  /read_result (\{"resultId".*\})|execute_tool \{"tool":"read_result","arguments":(\{.*\})\}/;

function resultText({ content, structuredContent }: Answer["result"]): string {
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
  const { result, shortened, projected, nextOffset, warning } = shown;
  const last = String(result.content.at(-1)?.text);
  const hasNote = shortened || projected || nextOffset !== undefined || UNANNOUNCED.test(last);
  return {
    data: resultText(hasNote ? { ...result, content: result.content.slice(0, -1) } : result),
    notes: [...(hasNote ? [withCommand(last, runId)] : []), ...(warning ? [warning] : [])],
  };
}
