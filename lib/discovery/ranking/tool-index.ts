import type { SideEffect } from "@/lib/catalog/definition";
import { conditionsOf } from "./conditions";
import type { Passages, Reading } from "./document";
import { addTerms, createTermIndex, removeTerms, type Term, type TermIndex } from "./term-index";
import {
  createTitleWords,
  holdWords,
  releaseWords,
  type TitleWord,
  type TitleWords,
} from "./title-words";
import { blend, type Vector, type Weighted } from "./vector";
import { clearVector, createVectorTable, setVector, type VectorTable } from "./vector-table";
import { type Outline, sourceAndName } from "./wording";
import { termsOf } from "./words";

/** A card's example of a request that the tool is, or is not, for. */
export interface Example {
  terms: string[];
  vector?: Vector | undefined;
}

export interface IndexedCard {
  domain: string | undefined;
  /** Of its job, entities and synonyms. */
  terms: Set<string>;
  phrases: Example[];
  notFor: Example[];
  useInstead: string[];
  preconditions: string[][];
}

export interface IndexedTool {
  slot: number;
  id: string;
  name: string;
  sideEffect: SideEffect;
  outline: Outline;
  terms: Term[];
  /** Undefined until the model has read the definition and all of these. */
  titleWords: TitleWord[] | undefined;
  card: IndexedCard | undefined;
}

/**
 * Every document on the node, each in a slot. A document never changes: an edited or draft card is
 * another document. A search sees only the slots that it is given, so the others cannot affect it.
 */
export interface ToolIndex {
  tools: (IndexedTool | undefined)[];
  freeSlots: number[];
  /** By their names less the source, so that most tools take one entry and not three. */
  byName: Map<string, IndexedTool[]>;
  words: TermIndex;
  vectors: VectorTable;
  /** Of each tool's first sentence. */
  summaries: VectorTable;
  /** Where each tool that has phrases would be without them. */
  unphrased: VectorTable;
  titleWords: TitleWords;
}

const CARD_WEIGHT = 0.7;

export function createToolIndex(): ToolIndex {
  return {
    tools: [],
    freeSlots: [],
    byName: new Map(),
    words: createTermIndex(),
    vectors: createVectorTable(),
    summaries: createVectorTable(),
    unphrased: createVectorTable(),
    titleWords: createTitleWords(),
  };
}

/** What follows the first `separator`, or all of it, in lower case. */
function keyAfter(separator: string, name: string): string {
  const at = name.indexOf(separator);
  return (at < 0 ? name : name.slice(at + separator.length)).toLowerCase();
}

function keysOf({ id, name }: IndexedTool): string[] {
  const [ofId, ofName] = [keyAfter(".", id), keyAfter("__", name)];
  return ofId === ofName ? [ofId] : [ofId, ofName];
}

/** The tools with this id, model-facing name or name at the source, in any letter case. */
export function toolsNamed(index: ToolIndex, text: string): IndexedTool[] {
  const wanted = text.toLowerCase();
  const near = [wanted, keyAfter(".", text), keyAfter("__", text)].flatMap(
    (key) => index.byName.get(key) ?? [],
  );
  return [...new Set(near)].filter(({ id, name }) =>
    [id, name, sourceAndName(id)[1]].some((known) => known.toLowerCase() === wanted),
  );
}

export function domainKey(domain: string | undefined): string | undefined {
  return domain?.trim().toLowerCase() || undefined;
}

function indexCard({ card, passages }: Reading): IndexedCard | undefined {
  if (!card) return undefined;
  const example = (text: string): Example => ({ terms: [...new Set(termsOf(text))] });
  return {
    domain: domainKey(card.domain),
    terms: new Set(termsOf(passages.card ?? "")),
    phrases: (card.phrases ?? []).map(example),
    notFor: (card.notFor ?? []).map(example),
    useInstead: card.useInstead ?? [],
    preconditions: (card.preconditions ?? []).map(conditionsOf),
  };
}

/** The document is searchable by its words at once, and by meaning after `setMeaning`. */
export function addTool(index: ToolIndex, document: Reading): IndexedTool {
  const { id, name, sideEffect, wording } = document;
  const slot = index.freeSlots.pop() ?? index.tools.length;
  const tool: IndexedTool = {
    slot,
    id,
    name,
    sideEffect,
    outline: wording.outline,
    titleWords: undefined,
    terms: addTerms(index.words, slot, wording),
    card: indexCard(document),
  };
  index.tools[slot] = tool;
  for (const known of keysOf(tool)) {
    const namesakes = index.byName.get(known);
    if (namesakes) namesakes.push(tool);
    else index.byName.set(known, [tool]);
  }
  return tool;
}

export function removeTool(index: ToolIndex, tool: IndexedTool): void {
  removeTerms(index.words, tool.slot, tool.terms);
  for (const table of [index.vectors, index.summaries, index.unphrased])
    clearVector(table, tool.slot);
  releaseWords(index.titleWords, tool.titleWords);
  for (const name of keysOf(tool)) {
    const others = index.byName.get(name)?.filter((namesake) => namesake !== tool) ?? [];
    if (others.length > 0) index.byName.set(name, others);
    else index.byName.delete(name);
  }
  index.tools[tool.slot] = undefined;
  index.freeSlots.push(tool.slot);
}

/**
 * Places the tool at the mean of its definition, card and phrases. Passages that have no vector yet
 * are left out, so a tool keeps its meaning while a new card is being embedded.
 */
export function setMeaning(
  index: ToolIndex,
  tool: IndexedTool,
  passages: Passages,
  vectors: ReadonlyMap<string, Vector>,
): void {
  const definition = vectors.get(passages.definition);
  if (!definition) return;
  setVector(index.summaries, tool.slot, vectors.get(passages.summary) ?? definition);
  tool.titleWords ??= holdWords(index.titleWords, passages.words, vectors);
  if (!tool.card) {
    setVector(index.vectors, tool.slot, definition);
    return;
  }
  const weighted = (texts: (string | undefined)[], weight: number): Weighted[] =>
    texts.flatMap((text) => vectors.get(text ?? "") ?? []).map((vector) => ({ vector, weight }));
  const own = [{ vector: definition, weight: 1 }, ...weighted([passages.card], CARD_WEIGHT)];
  const phrases = weighted(passages.phrases, 1 / Math.sqrt(passages.phrases.length + 3));
  setVector(index.vectors, tool.slot, blend([...own, ...phrases]));
  if (phrases.length > 0) setVector(index.unphrased, tool.slot, blend(own));
  for (const kind of ["phrases", "notFor"] as const) {
    tool.card[kind].forEach((example, at) => {
      example.vector = vectors.get(passages[kind][at] ?? "")?.slice();
    });
  }
}
