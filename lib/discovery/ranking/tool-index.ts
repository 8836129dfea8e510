import type { SideEffect } from "@/lib/catalog/definition";
import { conditionsOf } from "./conditions";
import type { Passages, Reading } from "./document";
import { addTerms, createTermIndex, removeTerms, type Term, type TermIndex } from "./term-index";
import { blend, type Vector } from "./vector";
import { clearVector, createVectorTable, setVector, type VectorTable } from "./vector-table";
import { lines, sourceAndName } from "./wording";
import { termsOf } from "./words";

/** A card's example of a request that the tool is, or is not, for. */
export interface Example {
  terms: string[];
  vector?: Vector | undefined;
}

export interface IndexedCard {
  domain: string | undefined;
  /** Of its job, entities, synonyms and phrases. */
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
  /** The content words of the name, and of the description's first sentence, joined by spaces. */
  nameWords: string;
  summaryWords: string;
  terms: Term[];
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
}

const CARD_WEIGHT = 0.7;

export function createToolIndex(): ToolIndex {
  return {
    tools: [],
    freeSlots: [],
    byName: new Map(),
    words: createTermIndex(),
    vectors: createVectorTable(),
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
    terms: new Set(termsOf(lines(passages.card, passages.phrases))),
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
    nameWords: wording.nameWords,
    summaryWords: wording.summaryWords,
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
  clearVector(index.vectors, tool.slot);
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
  if (!tool.card) {
    setVector(index.vectors, tool.slot, definition);
    return;
  }
  const phraseWeight = 1 / Math.sqrt(passages.phrases.length + 3);
  const fromCard = [
    { vector: passages.card ? vectors.get(passages.card) : undefined, weight: CARD_WEIGHT },
    ...passages.phrases.map((text) => ({ vector: vectors.get(text), weight: phraseWeight })),
  ].flatMap(({ vector, weight }) => (vector ? [{ vector, weight }] : []));
  const mean =
    fromCard.length > 0 ? blend([{ vector: definition, weight: 1 }, ...fromCard]) : definition;
  setVector(index.vectors, tool.slot, mean);
  for (const kind of ["phrases", "notFor"] as const) {
    tool.card[kind].forEach((example, at) => {
      example.vector = vectors.get(passages[kind][at] ?? "")?.slice();
    });
  }
}
