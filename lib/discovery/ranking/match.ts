import { bm25 } from "./bm25";
import { bestMembers, type Members, phrasedSlots } from "./members";
import type { Ask } from "./query";
import type { Term } from "./term-index";
import type { IndexedTool } from "./tool-index";
import { cosine, type SimilarityScale, similarity, type Vector } from "./vector";
import { cosines, hasVector, type VectorTable } from "./vector-table";

/** What the model made of a query. */
export interface Meaning {
  /** By text. */
  vectors: ReadonlyMap<string, Vector>;
  scale: SimilarityScale;
}

interface AskMeaning {
  vector: Vector;
  scale: SimilarityScale;
  /** By slot. */
  cosines: Float32Array;
  /** Its similarity to the lines of cards that it has been compared with. */
  others: Map<Vector, number>;
}

/** One ask against every member, by words and by meaning. */
export interface Match {
  members: Members;
  ask: Ask;
  /** BM25 by slot. */
  words: Float32Array;
  bestWords: number;
  /** Absent without a model. */
  meaning: AskMeaning | undefined;
}

const WORDS_IN_SHORTLIST = 0.7;
const PRECISION = 1_000_000;

export function matchAsk(members: Members, ask: Ask, meaning: Meaning | undefined): Match {
  const { index, slots, mask } = members;
  const weights = new Map<Term, number>();
  for (const { term: text, rarity, confidence } of ask.concepts.flatMap(({ senses }) => senses)) {
    const term = index.words.terms.get(text);
    if (term) weights.set(term, Math.max(weights.get(term) ?? 0, rarity * confidence));
  }
  const words = bm25(members, weights);
  let bestWords = Number.MIN_VALUE;
  for (let at = 0; at < words.length; at++) bestWords = Math.max(bestWords, words[at] ?? 0);
  const vector = meaning?.vectors.get(ask.text);
  const byMeaning = meaning &&
    vector && {
      vector,
      scale: meaning.scale,
      cosines: cosines(index.vectors, vector, slots, mask.length),
      others: new Map(),
    };
  return { members, ask, words, bestWords, meaning: byMeaning };
}

/** Undefined without a model, and for a tool that is not embedded yet. */
export function similarityOf({ members, meaning }: Match, slot: number): number | undefined {
  if (!meaning || !hasVector(members.index.vectors, slot)) return undefined;
  return similarity(meaning.cosines[slot] ?? 0, meaning.scale);
}

/** The similarity of these rows of a table, by row. */
export function similaritiesIn(
  { meaning }: Match,
  table: VectorTable,
  rows: number[],
): (row: number) => number {
  if (!meaning) return () => 0;
  const found = cosines(table, meaning.vector, Uint32Array.from(rows), table.rows);
  return (row) => similarity(found[row] ?? 0, meaning.scale);
}

/** How close the ask is to a line of a card; 0 without a model or a vector. */
export function similarityTo({ meaning }: Match, vector: Vector | undefined): number {
  if (!meaning || !vector) return 0;
  const known =
    meaning.others.get(vector) ?? similarity(cosine(meaning.vector, vector), meaning.scale);
  meaning.others.set(vector, known);
  return known;
}

/**
 * The similarity of each of `tools` that has a vector, and the mean of all members that have one, as
 * they would be if no card had phrases.
 */
export function unphrasedSimilarities(
  { members, meaning }: Match,
  tools: IndexedTool[],
): { each: number[]; typical: number } {
  if (!meaning) return { each: [], typical: 0 };
  const { slots, index, mask } = members;
  const phrased = phrasedSlots(members);
  const plain =
    phrased.length > 0 && cosines(index.unphrased, meaning.vector, phrased, mask.length);
  const cosineAt = (slot: number): number =>
    (plain && hasVector(index.unphrased, slot) ? plain[slot] : meaning.cosines[slot]) ?? 0;
  let [sum, count] = [0, 0];
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] ?? 0;
    if (!hasVector(index.vectors, slot)) continue;
    // Whole numbers add up the same in any order, and the order depends on other tools.
    sum += Math.trunc(cosineAt(slot) * PRECISION);
    count++;
  }
  return {
    each: tools
      .filter(({ slot }) => hasVector(index.vectors, slot))
      .map(({ slot }) => similarity(cosineAt(slot), meaning.scale)),
    typical: count > 0 ? similarity(sum / PRECISION / count, meaning.scale) : 0,
  };
}

/** The tool's BM25 as a share of the best member's. */
export function wordShareOf({ words, bestWords }: Match, slot: number): number {
  return (words[slot] ?? 0) / bestWords;
}

/** A first, cheap estimate of how well a tool fits. */
export function promiseOf(match: Match, slot: number): number {
  const words = wordShareOf(match, slot);
  return Math.max(similarityOf(match, slot) ?? words, 0) + WORDS_IN_SHORTLIST * words;
}

export function mostPromising(match: Match, count: number): IndexedTool[] {
  const { slots, mask } = match.members;
  const scores = new Float32Array(mask.length);
  for (let at = 0; at < slots.length; at++) {
    const slot = slots[at] ?? 0;
    scores[slot] = promiseOf(match, slot);
  }
  return bestMembers(match.members, scores, count);
}
