import type { ToolRecord } from "@/lib/catalog/mirror";
import { type ActorContext, audit } from "@/lib/platform/change";
import { invalidField } from "@/lib/platform/errors";
import { enqueue } from "@/lib/platform/jobs";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import type { RequestContext } from "@/lib/platform/request";
import { inSlices } from "@/lib/platform/slices";
import { clipped } from "@/lib/platform/text";
import { nameAtSource } from "./brief";
import type { DraftKind, Imported, ImportRequest, Note } from "./drafting";
import { TITLES } from "./export-files";
import { changeDrafts, keepLines, type Written } from "./keep-lines";
import { type Answer, readAnswers } from "./read-answers";
import { usableLines } from "./read-lines";
import { datasetOf, findableBy, takesDrafts, toolsOf, withBriefs } from "./work";

const MOST_PHRASES = 10;
const MOST_GUESSES = 20;

function finderOf(tools: ToolRecord[]): (name: string) => ToolRecord | undefined {
  const names = tools.flatMap((tool) => [tool.name, tool.id].map((name) => [name, tool] as const));
  const exact = new Map([...names, ...tools.map((tool) => [nameAtSource(tool.id), tool] as const)]);
  // Editors and assistants capitalize the start of a line.
  const folded = new Map<string, ToolRecord | undefined>();
  for (const [name, tool] of exact) {
    const key = name.toLowerCase();
    folded.set(key, folded.has(key) && folded.get(key) !== tool ? undefined : tool);
  }
  return (name) => exact.get(name) ?? folded.get(name.toLowerCase());
}

function refuseOtherKind(text: string, kind: DraftKind): void {
  const other = kind === "cards" ? "dataset" : "cards";
  if (!text.slice(0, 1000).includes(`# ${TITLES[other]} for `)) return;
  const what = other === "cards" ? "cards" : "a starter dataset";
  throw invalidField("text", `this file was exported for ${what}. Import it as that.`);
}

async function readEntries(
  text: string,
  tools: ToolRecord[],
): Promise<{
  entries: Map<ToolRecord, Answer>;
  stamps: Map<ToolRecord | undefined, string>;
  unknown: Note[];
}> {
  const find = finderOf(tools);
  const names = tools.map(({ id }) => nameAtSource(id));
  const { answers, stamps } = await readAnswers(text, (name) => find(name) !== undefined);
  const entries = new Map<ToolRecord, Answer>();
  const unknown: Note[] = [];
  await inSlices(answers, (answer) => {
    const { line, name, cells, doubt } = answer;
    const tool = find(name);
    if (doubt) {
      unknown.push({ line, tool: clipped(name), reason: doubt });
    } else if (tool) {
      const entry = entries.get(tool) ?? { ...answer, cells: [] };
      entries.set(tool, entry);
      entry.cells = [...entry.cells, ...cells].slice(0, 10 * MOST_PHRASES);
    } else if (name && cells.length > 0) {
      const guess = unknown.length < MOST_GUESSES ? didYouMean(clipped(name), names) : undefined;
      const reason = `The source has no such tool. ${guess ?? ""}`.trim();
      unknown.push({ line, tool: clipped(name), reason });
    }
  });
  return { entries, stamps: new Map(stamps.map(([name, stamp]) => [find(name), stamp])), unknown };
}

/** Takes what it can of a filled-in file, or of plain lines `name | phrase | phrase`. */
export async function importFile(
  ctx: RequestContext & ActorContext,
  source: string,
  { task, text, model, dryRun }: ImportRequest,
): Promise<Imported> {
  const tools = await toolsOf(ctx, source);
  refuseOtherKind(text, task.kind);
  const { entries, stamps, unknown: skipped } = await readEntries(text, tools);
  if (entries.size === 0) {
    const first = skipped[0] ? ` Line ${skipped[0].line} has "${skipped[0].tool}".` : "";
    throw invalidField(
      "text",
      `no line names a tool of ${source}.${first} Each should read: name | phrase | phrase`,
    );
  }
  const isCards = task.kind === "cards";
  const open = new Set(isCards ? tools.filter(takesDrafts) : await findableBy(ctx, source, task));
  const briefs = new Map(
    (await withBriefs(ctx, [...entries.keys()])).map(({ tool, brief }) => [tool, brief]),
  );
  const written: (Written & { entry: Answer; flaws: string[] })[] = [];
  const note = ({ line, name }: Answer, reason: string): Note => ({ line, tool: name, reason });
  await inSlices(entries, ([tool, entry]) => {
    const skip = (reason: string): void => void skipped.push(note(entry, reason));
    const brief = briefs.get(tool);
    const { lines, flaws } = usableLines(entry.cells, MOST_PHRASES);
    if (!brief) return skip("It has no active version.");
    // Phrases from another installation were accepted there, perhaps beside a card.
    if (!open.has(tool) && !(isCards && entry.model))
      return skip(isCards ? "Its owner has written a card." : "The principal cannot find it.");
    if (lines.length === 0) return skip(flaws.join(" ") || "It is not filled in.");
    if ((stamps.get(tool) ?? brief.basis) !== brief.basis)
      return skip("It has changed since the file was exported. Export it again.");
    written.push({ tool, brief, lines, model: entry.model, entry, flaws });
  });

  const kept = await changeDrafts(ctx, source, async (tx) => {
    const outcomes = await keepLines(tx, { source, tools, task, model, dryRun }, written);
    const count = outcomes.filter(({ outcome }) => outcome === "kept").length;
    if (dryRun || count === 0) return outcomes;
    const after = { kind: task.kind, model, tools: count };
    await audit(tx, { action: "drafting.import", subject: source, after });
    if (isCards) await enqueue(tx, "embedDrafts", { source }, { key: `embedDrafts:${source}` });
    return outcomes;
  });
  const report: Imported = {
    imported: 0,
    unchanged: 0,
    skipped,
    trimmed: [],
    dataset: datasetOf(source, task),
  };
  for (const [at, { entry, flaws }] of written.entries()) {
    const { outcome, flaws: more = [] } = kept[at] ?? {};
    const reason = [...flaws, ...more].join(" ");
    if (outcome !== "refused") report[outcome === "kept" ? "imported" : "unchanged"]++;
    if (reason) (outcome === "refused" ? skipped : report.trimmed).push(note(entry, reason));
  }
  skipped.sort((a, b) => a.line - b.line);
  return report;
}
