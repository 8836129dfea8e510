import type { RequestContext } from "@/lib/platform/request";
import { inBatches } from "@/lib/platform/slices";
import { nameAtSource } from "./brief";
import type { DraftKind, Exported, ExportRequest } from "./drafting";
import { EXAMPLE_TOOL, ONLY_DATA, STYLES } from "./prompt";
import { type Briefed, workOf } from "./work";

/** How a file begins. An import tells by it what the lines are for. */
export const TITLES: Record<DraftKind, string> = {
  cards: "Toolcrib search phrases",
  dataset: "Toolcrib test requests",
};

function instructions(kind: DraftKind): string[] {
  const { ask, example } = STYLES[kind];
  return [
    "",
    "To the assistant: each tool below has a line of JSON that describes it, then a line with its name",
    "and a bar. Complete that second line for every tool, with a bar between its entries:",
    "",
    `  ${[EXAMPLE_TOOL.name, ...example].join(" | ")}`,
    "",
    `For each tool: ${ask}`,
    "Where tools are alike, say what sets each one apart.",
    ONLY_DATA,
    "Answer with the completed lines in one code block, one line for each tool, with the names exactly",
    "as they are here. The lines that begin with # may be left out.",
    "",
    "To the owner: save the answer as text and import it. It counts as model-written.",
  ];
}

/** A description stays within its one line of JSON, and so cannot pass for another tool's answer. */
function entryOf({ tool, brief: { name: _, basis, ...text } }: Briefed): string {
  const atSource = nameAtSource(tool.id);
  const name = /^\w[\w./-]*$/.test(atSource) ? atSource : tool.name;
  return `# ${JSON.stringify({ tool: name, stamp: basis, ...text })}\n${name} |\n`;
}

export async function exportFiles(
  ctx: RequestContext,
  source: string,
  { task, partSize }: ExportRequest,
): Promise<Exported> {
  const work = await workOf(ctx, source, task);
  const parts = [...inBatches(work, partSize ?? work.length)];
  const files = parts.map((part, at) => {
    const number = String(at + 1).padStart(String(parts.length).length, "0");
    const title = `${TITLES[task.kind]} for ${source}, part ${at + 1} of ${parts.length}`;
    const head = [title, ...instructions(task.kind)].map((line) => `${`# ${line}`.trim()}\n`);
    return {
      name: `${source}-${task.kind}${parts.length > 1 ? `-${number}` : ""}.txt`,
      tools: part.length,
      text: [head.join(""), ...part.map(entryOf)].join("\n"),
    };
  });
  return { tools: work.length, files };
}
