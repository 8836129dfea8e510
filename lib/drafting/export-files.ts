import type { ToolRecord } from "@/lib/catalog/mirror";
import type { RequestContext } from "@/lib/platform/request";
import { inBatches } from "@/lib/platform/slices";
import { nameAtSource } from "./brief";
import type { DraftKind, Exported, ExportRequest } from "./drafting";
import { EXAMPLE_TOOL, ONLY_DATA, STYLES } from "./prompt";
import { bare } from "./read-lines";
import { type Briefed, toolsOf, workOf } from "./work";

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

function nameInFile({ id, name }: ToolRecord): string {
  const atSource = nameAtSource(id);
  return /^\w[\w./-]*$/.test(atSource) ? atSource : name;
}

/** A description stays within its one line of JSON, and so cannot pass for another tool's answer. */
function entryOf({ tool, brief: { name: _, basis, ...text } }: Briefed): string {
  const name = nameInFile(tool);
  return `# ${JSON.stringify({ tool: name, stamp: basis, ...text })}\n${name} |\n`;
}

/** One line for each tool, in the order of their ids, so that it suits version control. */
function acceptedFile(source: string, all: ToolRecord[]): Exported {
  const lines = [`# ${TITLES.cards} for ${source}, as accepted`];
  let [tools, writer] = [0, ""];
  for (const tool of all) {
    if (!tool.modelCard || !tool.listed) continue;
    const { model, phrases } = tool.modelCard;
    if (model !== writer) lines.push(`# Written by ${bare(model)}`);
    lines.push([nameInFile(tool), ...phrases].join(" | "));
    [tools, writer] = [tools + 1, model];
  }
  const file = { name: `${source}-accepted.txt`, tools, text: `${lines.join("\n")}\n` };
  return { tools, files: tools > 0 ? [file] : [] };
}

export async function exportFiles(
  ctx: RequestContext,
  source: string,
  { task, partSize, accepted }: ExportRequest,
): Promise<Exported> {
  if (accepted) return acceptedFile(source, await toolsOf(ctx, source));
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
