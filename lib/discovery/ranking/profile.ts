import { type Action, actionOfTool } from "./actions";
import { frequencyOf, type Members, rarityOf } from "./members";
import type { Concept } from "./query";
import type { IndexedTool } from "./tool-index";
import { isPlural } from "./words";

export interface Terms {
  has(term: string): boolean;
}

/** A shortlisted tool, unpacked once for all the parts of a request. */
export interface Profile {
  tool: IndexedTool;
  action: Action | undefined;
  /** A tool of unknown class is not known to write. */
  writes: boolean;
  /** It lists or searches, where another would get one thing. */
  isOfMany: boolean;
  terms: Terms;
  nameWords: string[];
  summaryWords: string[];
  /** The stems of its first word, and of what that acts on. */
  verb: string;
  object: string;
  /** Each term's rarity, where 1 is a term that a single member holds. */
  nameTerms: Map<string, number>;
  summaryTerms: Map<string, number>;
  /** Of both, and also each run of neighbouring terms. */
  titleTerms: Terms;
  /** The terms of each argument that it needs. */
  needs: string[][];
  /** What it needs the id of. An argument that is only called `id` has no terms here. */
  idsNeeded: string[][];
  /** Its other arguments by their whole names, and by each term of those. */
  options: Terms;
  optionTerms: Terms;
  /** The terms of the values that its arguments list. */
  valueTerms: Terms;
}

const PAGING = /(^|,)(page|limit|per page|offset|cursor|page size|page token)(,|$)/;
const IDENTIFIERS = new Set(["id", "key", "number", "index", "sid", "gid", "uuid", "slug", "sha"]);

function itemsOf(list: string, separator: string): string[] {
  return list ? list.split(separator) : [];
}

/** Looks in the text itself: for a few look-ups, building a set would cost more than it saves. */
export function listedIn(text: string, separators = " ,"): Terms {
  const isEdge = (at: number): boolean => separators.includes(text.charAt(at));
  return {
    has(term) {
      let at = term ? text.indexOf(term) : -1;
      while (at >= 0 && !(isEdge(at - 1) && isEdge(at + term.length)))
        at = text.indexOf(term, at + 1);
      return at >= 0;
    },
  };
}

function profileOf(
  { index }: Members,
  tool: IndexedTool,
  rarity: (term: string) => number,
): Profile {
  const { outline, sideEffect } = tool;
  const nameWords = itemsOf(outline.nameWords, " ");
  const summaryWords = itemsOf(outline.summaryWords, " ");
  const title = itemsOf(outline.titleTerms, " ");
  const [nameTerms, summaryTerms] = [new Map<string, number>(), new Map<string, number>()];
  for (const [at, term] of title.entries()) {
    (at < nameWords.length ? nameTerms : summaryTerms).set(term, rarity(term));
  }
  const titleTerms = listedIn(outline.titleTerms);
  const needs = itemsOf(outline.needs, ",").map((argument) => argument.split(" "));
  const objectAt = summaryWords.indexOf(outline.object);
  return {
    tool,
    action: actionOfTool(nameWords, summaryWords) ?? (sideEffect === "read" ? "read" : undefined),
    writes: sideEffect === "write" || sideEffect === "destructive",
    isOfMany:
      titleTerms.has("list") ||
      titleTerms.has("search") ||
      isPlural(outline.object) ||
      PAGING.test(outline.takes),
    terms: {
      has(text) {
        const term = index.words.terms.get(text);
        return term !== undefined && tool.terms.includes(term);
      },
    },
    nameWords,
    summaryWords,
    verb: title[nameWords.length] ?? title[0] ?? "",
    object: objectAt < 0 ? "" : (title[nameWords.length + objectAt] ?? ""),
    nameTerms,
    summaryTerms,
    titleTerms,
    needs,
    idsNeeded: needs
      .filter((terms) => IDENTIFIERS.has(terms.at(-1) ?? ""))
      .map((terms) => terms.slice(0, -1)),
    options: listedIn(outline.takes, ","),
    optionTerms: listedIn(outline.takes),
    valueTerms: listedIn(outline.values),
  };
}

export function profilesOf(members: Members, tools: IndexedTool[]): Profile[] {
  const highest = rarityOf(members, 1);
  const known = new Map<string, number>();
  function rarity(term: string): number {
    const found = known.get(term) ?? rarityOf(members, frequencyOf(members, term)) / highest;
    known.set(term, found);
    return found;
  }
  return tools.map((tool) => profileOf(members, tool, rarity));
}

/** The confidence of the concept's best sense among `terms`, or 0. */
export function heldBy({ senses }: Concept, terms: Terms): number {
  let best = 0;
  for (const { term, confidence } of senses)
    if (confidence > best && terms.has(term)) best = confidence;
  return best;
}

/** The weighted mean of `measure`, and 0 for no items. */
export function shareOf<Item>(
  items: Item[],
  measure: (item: Item) => number | boolean,
  weightOf?: (item: Item) => number,
): number {
  let sum = 0;
  let total = 0;
  for (const item of items) {
    const weight = weightOf?.(item) ?? 1;
    sum += weight * Number(measure(item));
    total += weight;
  }
  return total > 0 ? sum / total : 0;
}
