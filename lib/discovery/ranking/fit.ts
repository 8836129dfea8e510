import { stem } from "porter2";
import type { Signals } from "../signals";
import { onlyLooks, USUAL_VERBS } from "./actions";
import { type Match, similarityOf, wordShareOf } from "./match";
import { heldBy, type Profile, shareOf } from "./profile";
import { type Ask, type Concept, isPlural } from "./query";

/** Fitted to the sets of `npm run bench:search`, then rounded. */
const WEIGHTS = {
  similarity: 1.4,
  bm25: 0.35,
  /** Added to `bm25` for a tool without a vector. */
  bm25Alone: 0.6,
  coverage: 0.8,
  rareCoverage: 0.35,
  /** A tool that says more about itself tends to serve more requests, and BM25 holds it back. */
  breadth: 0.13,
  nameSaid: 0.25,
  nameUnsaid: -0.17,
  nameLength: 0.28,
  summarySaid: 0.35,
  summaryUnsaid: -0.08,
  wordPairs: 0.1,
  listForMany: 0.38,
  listForOne: -0.35,
  ownAccount: 0.3,
  writeForRead: -1,
  changeForRead: -0.3,
  otherAction: -0.35,
  readForOrder: -0.25,
  writeForOrder: 0.3,
  unaskedDelete: -0.45,
  searchByName: 0.4,
};

type Measures = Partial<Record<keyof typeof WEIGHTS, number | boolean>>;

/** Verbs that so many names have that leaving them unsaid means nothing. */
const ROUTINE_VERBS = new Set(
  "add create delete find get list post remove retrieve search set update".split(" ").map(stem),
);
const OWN_ACCOUNT = ["authenticated", "current", "own"].map(stem);
const MOST_NAME_UNSAID = 6;
const MOST_SUMMARY_UNSAID = 3;
const MOST_PAIRS = 2;

function weighed(measures: Measures): number {
  let total = 0;
  for (const name in measures) {
    const measure = name as keyof Measures;
    total += WEIGHTS[measure] * Number(measures[measure]);
  }
  return total;
}

function rarityOfConcept({ senses }: Concept): number {
  return senses.reduce((highest, { rarity }) => Math.max(highest, rarity), 0);
}

function byWords(match: Match, { tool, terms }: Profile): Measures {
  const { concepts } = match.ask;
  const bm25 = wordShareOf(match, tool.slot);
  const held = (concept: Concept): number => heldBy(concept, terms);
  return {
    bm25,
    bm25Alone: similarityOf(match, tool.slot) === undefined && bm25,
    coverage: shareOf(concepts, held),
    rareCoverage: shareOf(concepts, held, rarityOfConcept),
    breadth: Math.log1p(terms.size),
  };
}

/** In a large API, `delete-branch` differs from `delete-branch-protection` by what goes unsaid. */
function byTitle(ask: Ask, profile: Profile): Measures {
  const { nameWords, nameTerms, summaryWords, summaryTerms, titlePairs } = profile;
  const inTitle = (term: string): boolean => nameTerms.has(term) || summaryTerms.has(term);
  const name = [...nameTerms];
  const unsaid = ([term]: [string, number]): boolean => !ask.terms.has(term);
  const nameUnsaid = name.filter((entry) => unsaid(entry) && !ROUTINE_VERBS.has(entry[0]));
  const summaryUnsaid = [...summaryTerms].filter(unsaid).reduce((sum, [, rare]) => sum + rare, 0);
  const isSaidPlural = (word: string): boolean => ask.words.has(word) && isPlural(word);
  return {
    nameSaid: shareOf(
      name,
      (entry) => !unsaid(entry),
      ([, rarity]) => rarity,
    ),
    nameUnsaid: Math.min(MOST_NAME_UNSAID, nameUnsaid.length),
    nameLength: Math.log1p(nameWords.length),
    summarySaid: shareOf(summaryWords, (word) => ask.words.has(word)),
    summaryUnsaid: Math.min(MOST_SUMMARY_UNSAID, summaryUnsaid),
    wordPairs: Math.min(MOST_PAIRS, ask.pairs.filter((pair) => titlePairs.has(pair)).length),
    listForMany:
      (inTitle("list") || nameTerms.has("all")) &&
      (nameWords.some(isSaidPlural) || summaryWords.some(isSaidPlural)),
    listForOne: ask.isAboutOne && inTitle("list"),
    ownAccount: ask.intent.isPersonal && OWN_ACCOUNT.some(inTitle),
  };
}

/** A tool of unknown class is not known to write. */
export function writes({ tool }: Profile): boolean {
  return tool.sideEffect === "write" || tool.sideEffect === "destructive";
}

function verbOf({ summaryWords, nameWords }: Profile): string {
  return stem(summaryWords[0] ?? nameWords[0] ?? "");
}

/** Bare nouns ask to see those things, unless one of the words is what some write does. */
export function asksToLook({ intent, terms }: Ask, pool: Profile[]): boolean {
  if (intent.action || !intent.mayBeNouns) return onlyLooks(intent);
  return !pool.some((profile) => writes(profile) && terms.has(verbOf(profile)));
}

function byIntent({ intent, terms }: Ask, profile: Profile): Measures {
  const { action: asked, verb } = intent;
  if (asked === "mixed") return {};
  const { action, tool } = profile;
  const term = stem(verb);
  const ownVerb = verbOf(profile);
  const saysVerb = profile.nameTerms.has(term) || ownVerb === term;
  const mayDelete = asked === "delete" || saysVerb || (!asked && terms.has(ownVerb));
  return {
    writeForRead: onlyLooks(intent) && writes(profile),
    changeForRead: onlyLooks(intent) && (action === "create" || action === "update"),
    otherAction: Boolean(asked && action && USUAL_VERBS[asked]) && action !== asked,
    readForOrder: asked === "other" && action === "read" && !saysVerb,
    writeForOrder: writes(profile) && (asked === "other" || (!asked && saysVerb)),
    unaskedDelete: (action === "delete" || tool.sideEffect === "destructive") && !mayDelete,
  };
}

/** How well a tool's definition and card wording fit one ask. */
export function fitOf(match: Match, profile: Profile): Signals {
  const { ask } = match;
  return {
    meaning: weighed({ similarity: similarityOf(match, profile.tool.slot) ?? 0 }),
    words: weighed(byWords(match, profile)),
    title: weighed(byTitle(ask, profile)),
    intent: weighed(byIntent(ask, profile)),
    lookup: weighed({ searchByName: ask.namesSomething && profile.nameTerms.has("search") }),
  };
}
