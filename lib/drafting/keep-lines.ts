import { isDeepStrictEqual } from "node:util";
import type { ToolRecord } from "@/lib/catalog/mirror";
import { appendCases } from "@/lib/datasets/change-dataset";
import { findDataset } from "@/lib/datasets/datasets";
import { termsOf } from "@/lib/discovery/ranking/words";
import { caseSchema, type EvalCase } from "@/lib/gate/case";
import { type ActorContext, type Change, change } from "@/lib/platform/change";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { plainForm } from "@/lib/platform/text";
import type { DatasetTask, Task } from "./drafting";
import { draftingState } from "./state";
import { type Briefed, datasetOf, starterCases } from "./work";

/** With a `model`, the lines are that one's, and not the destination's. */
export type Written = Briefed & { lines: string[]; model?: string | undefined };

/** Where lines come from and go. `tools` are all of the source's. */
export interface Destination {
  source: string;
  tools: ToolRecord[];
  task: Task;
  model: string;
  dryRun?: boolean | undefined;
}

export interface Kept {
  outcome: "kept" | "unchanged" | "refused";
  /** Why lines were left out. */
  flaws: string[];
}

/** Whatever reads a source's drafts or jobs in order to write them does so in here. */
export function changeDrafts<T>(
  ctx: ActorContext,
  source: string,
  work: (tx: Change) => Promise<T>,
): Promise<T> {
  return change(ctx, { lock: `drafts:${source}` }, work);
}

const NEARLY_ALL = 0.8;

/** The same request, but for word order, endings, small words, or one word in five. */
export function isSameRequest(a: string, b: string): boolean {
  if (plainForm(a) === plainForm(b)) return true;
  const [first, second] = [new Set(termsOf(a)), new Set(termsOf(b))];
  const shared = [...first].filter((term) => second.has(term)).length;
  return shared > 0 && shared >= NEARLY_ALL * Math.max(first.size, second.size);
}

/** By tool id, the requests of the model-labelled cases in all datasets. */
async function testedRequests(tx: Change): Promise<Map<string, string[]>> {
  const cache = draftingState(tx).labelledCases;
  const requests = new Map<string, string[]>();
  const datasets = await tx.db.evalDataset.findMany({ select: { name: true, updatedAt: true } });
  for (const { name, updatedAt } of datasets) {
    const key = `${name} ${updatedAt.getTime()}`;
    const cases =
      cache.get(key) ?? (await findDataset(tx, name))?.cases.filter((one) => one.labelledBy);
    cache.set(key, cases);
    for (const { query, acceptable } of cases ?? []) {
      for (const id of acceptable) requests.set(id, [...(requests.get(id) ?? []), query]);
    }
  }
  return requests;
}

export async function newestRevision(ctx: Pick<Change, "db">, sourceName: string): Promise<number> {
  const { _max } = await ctx.db.cardDraft.aggregate({
    where: { sourceName },
    _max: { revision: true },
  });
  return _max.revision ?? 0;
}

async function keepPhrases(tx: Change, to: Destination, written: Written[]): Promise<Kept[]> {
  const sourceName = to.source;
  const tested = await testedRequests(tx);
  const revision = (await newestRevision(tx, sourceName)) + 1;
  const kept: Kept[] = [];
  for (const batch of inBatches(written, 500)) {
    const toolIds = batch.map(({ tool }) => tool.id);
    const earlier = await tx.db.cardDraft.findMany({ where: { toolId: { in: toolIds } } });
    const data = batch.flatMap(
      ({ tool: { id: toolId }, brief: { basis }, lines, model = to.model }) => {
        const taken = lines.filter((line) =>
          tested.get(toolId)?.some((one) => isSameRequest(one, line)),
        );
        const phrases = lines.filter((line) => !taken.includes(line));
        const old = earlier.find((one) => one.toolId === toolId);
        const stands = old?.basis === basis && ["proposed", "accepted"].includes(old.status);
        const isSame = stands && isDeepStrictEqual(old.phrases, phrases);
        const outcome = phrases.length === 0 ? "refused" : isSame ? "unchanged" : "kept";
        kept.push({ outcome, flaws: taken.map((line) => `"${line}" is a case of the gate.`) });
        const draft = {
          toolId,
          sourceName,
          revision,
          phrases,
          model,
          basis,
          draftedAt: new Date(),
        };
        return outcome === "kept" ? [{ ...draft, status: "proposed" as const }] : [];
      },
    );
    if (to.dryRun) continue;
    await tx.db.cardDraft.deleteMany({ where: { toolId: { in: data.map((one) => one.toolId) } } });
    await tx.db.cardDraft.createMany({ data });
  }
  return kept;
}

/** By tool id, all that is on the source's cards, or may come to be. */
async function cardLines(
  tx: Change,
  { source, tools }: Destination,
): Promise<Map<string, string[]>> {
  const select = { toolId: true, phrases: true };
  const drafts = await tx.db.cardDraft.findMany({ where: { sourceName: source }, select });
  const lines = new Map(drafts.map(({ toolId, phrases }) => [toolId, phrases]));
  for (const { id, card } of tools) {
    const written = [card?.job, card?.phrases, card?.synonyms, card?.notFor, lines.get(id)];
    lines.set(
      id,
      written.flatMap((one) => one ?? []),
    );
  }
  return lines;
}

async function keepCases(
  tx: Change,
  to: Destination,
  task: DatasetTask,
  written: Written[],
): Promise<Kept[]> {
  const name = datasetOf(to.source, task);
  const { kind: _, dataset: __, limit: ___, ...run } = task;
  const had = await starterCases(tx, name);
  const onCards = await cardLines(tx, to);
  const onAnyCard = new Set<string>();
  await inSlices([...onCards.values()].flat(), (line) => onAnyCard.add(plainForm(line)));
  const asked = new Set(had.map(({ query }) => plainForm(query)));
  const cases: EvalCase[] = [];
  const kept: Kept[] = [];

  function keep({ tool: { id }, lines }: Written): Kept {
    const earlier = had.find(({ acceptable }) => acceptable.includes(id));
    if (earlier && lines.includes(earlier.query)) return { outcome: "unchanged", flaws: [] };
    if (earlier) return { outcome: "refused", flaws: [`${name} already has a case for it.`] };
    const flaws: string[] = [];
    for (const query of lines) {
      const plain = plainForm(query);
      if (onAnyCard.has(plain) || onCards.get(id)?.some((line) => isSameRequest(line, query))) {
        flaws.push(`"${query}" is on a card.`);
      } else if (asked.has(plain)) {
        flaws.push(`"${query}" is another case's request.`);
      } else {
        asked.add(plain);
        cases.push(caseSchema.parse({ ...run, query, acceptable: [id], labelledBy: to.model }));
        return { outcome: "kept", flaws };
      }
    }
    return { outcome: "refused", flaws };
  }

  await inSlices(written, (one) => kept.push(keep(one)));
  if (cases.length > 0 && !to.dryRun) await appendCases(tx, name, cases);
  return kept;
}

/**
 * Stores lines as proposed drafts or as cases, and says what became of each tool's. Whichever of the
 * two comes second gives way, since a case that is on a card would test nothing.
 */
export function keepLines(tx: Change, to: Destination, written: Written[]): Promise<Kept[]> {
  const { task } = to;
  return task.kind === "cards" ? keepPhrases(tx, to, written) : keepCases(tx, to, task, written);
}
