import { stem } from "porter2";
import { type Action, actionOfTool } from "./actions";
import { frequencyOf, type Members, rarityOf } from "./members";
import type { Concept } from "./query";
import type { IndexedTool } from "./tool-index";
import { pairsOf } from "./words";

/** A shortlisted tool, unpacked once for all the parts of a request. */
export interface Profile {
  tool: IndexedTool;
  action: Action | undefined;
  terms: Set<string>;
  nameWords: string[];
  summaryWords: string[];
  /** Each term's rarity, where 1 is a term that a single member holds. */
  nameTerms: Map<string, number>;
  summaryTerms: Map<string, number>;
  titlePairs: Set<string>;
}

export function profileOf(members: Members, tool: IndexedTool): Profile {
  const highest = rarityOf(members, 1);
  const rarities = (words: string[]): Map<string, number> =>
    new Map(
      words
        .map(stem)
        .map((term) => [term, rarityOf(members, frequencyOf(members, term)) / highest]),
    );
  const nameWords = tool.nameWords.split(" ").filter(Boolean);
  const summaryWords = tool.summaryWords.split(" ").filter(Boolean);
  return {
    tool,
    action:
      actionOfTool(nameWords, summaryWords) ?? (tool.sideEffect === "read" ? "read" : undefined),
    terms: new Set(tool.terms.map((term) => term.text)),
    nameWords,
    summaryWords,
    nameTerms: rarities(nameWords),
    summaryTerms: rarities(summaryWords),
    titlePairs: new Set([...pairsOf(nameWords), ...pairsOf(summaryWords)]),
  };
}

/** The confidence of the concept's best sense among `terms`, or 0. */
export function heldBy({ senses }: Concept, terms: { has(term: string): boolean }): number {
  return senses.reduce(
    (best, { term, confidence }) => (terms.has(term) ? Math.max(best, confidence) : best),
    0,
  );
}

/** The weighted mean of `measure`, and 0 for no items. */
export function shareOf<Item>(
  items: Item[],
  measure: (item: Item) => number | boolean,
  weightOf: (item: Item) => number = () => 1,
): number {
  let [sum, total] = [0, 0];
  for (const item of items) {
    const weight = weightOf(item);
    sum += weight * Number(measure(item));
    total += weight;
  }
  return total > 0 ? sum / total : 0;
}
