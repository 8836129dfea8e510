import { stem } from "porter2";
import { ROUTINE_TERMS } from "../actions";
import { type Intent, onlyLooks, withoutLeadIn } from "../intent";
import { type Match, promiseOf, similaritiesIn, similarityOf } from "../match";
import { heldBy, listedIn, type Profile, type Terms } from "../profile";
import type { Concept } from "../query";
import type { TitleWord } from "../title-words";
import { hasVector } from "../vector-table";
import { isContentWord, isPlural } from "../words";

/** One ask and its shortlist, with what these tools together say about how to read it. */
export interface Contest extends Match {
  /** `unsure` has no verb that we know, but opens with a word that names none of the tools' things. */
  asked: Intent["action"] | "unsure";
  /** The request's words in order, from its verb on. */
  spoken: string[];
  /** The stem of its first word. */
  opening: string;
  /** That word, unless every API has that verb. */
  verb: Concept | undefined;
  /** Some write has the verb in its title, or in the name of an argument. */
  isVerbATitle: boolean;
  isVerbAnOption: boolean;
  /** Its other telling words. */
  subjects: Concept[];
  bestSimilarity: number;
  /** The telling words of the tools' titles. */
  titleWords: TitleWord[];
  /** Its similarity to one of those by its row, and to a tool's first sentence by its slot. */
  ofWord(row: number): number;
  ofSummary(slot: number): number;
  /** The arguments that have the verb among their values: `state`, for "close". */
  setByVerb: string[];
  /** What the likeliest tools need the id of. */
  idsWanted: string[];
}

const LEADERS = 5;

/** The arguments that list the word among their values. */
function argumentsTaking(word: Concept, pool: Profile[]): string[] {
  const outlines = pool
    .filter(({ valueTerms }) => heldBy(word, valueTerms))
    .map(({ tool }) => tool.outline);
  const found = outlines.flatMap(({ chosen, values }) => {
    const lists = values.split(",");
    return chosen.split(",").filter((_, at) => heldBy(word, listedIn(lists[at] ?? "")));
  });
  return [...new Set(found)];
}

function askedOf({ action, verb, mayLook }: Intent, pool: Profile[]): Contest["asked"] {
  if (action || mayLook || !isContentWord(verb) || isPlural(verb) || /ed$|\d/.test(verb)) {
    return action;
  }
  const term = stem(verb);
  return pool.some(({ object }) => object === term) ? undefined : "unsure";
}

export function contestOf(match: Match, pool: Profile[]): Contest {
  const { intent, concepts, text } = match.ask;
  const telling = concepts.filter(({ term }) => !ROUTINE_TERMS.has(term));
  const opening = stem(intent.verb);
  const verb = telling.find(({ term }) => term === opening);
  const leaders = pool
    .map((profile) => ({ profile, promise: promiseOf(match, profile.tool.slot) }))
    .sort((left, right) => right.promise - left.promise)
    .slice(0, LEADERS);
  const { index } = match.members;
  const embedded = pool
    .map(({ tool }) => tool)
    .filter(({ slot }) => hasVector(index.summaries, slot));
  const held = new Set<TitleWord>();
  for (const tool of embedded) for (const word of tool.titleWords ?? []) held.add(word);
  const titleWords = [...held].filter(({ term }) => !ROUTINE_TERMS.has(term));
  const someWriteHas = (termsOf: (profile: Profile) => Terms): boolean =>
    pool.some((profile) => verb && profile.writes && heldBy(verb, termsOf(profile)));
  return {
    ...match,
    asked: askedOf(intent, pool),
    opening,
    spoken: withoutLeadIn(text).split(" "),
    verb,
    subjects: telling.filter(
      (concept) => concept !== verb && !concept.isValue && !concept.isImplied,
    ),
    bestSimilarity: Math.max(0, ...pool.map(({ tool }) => similarityOf(match, tool.slot) ?? 0)),
    titleWords,
    ofWord: similaritiesIn(
      match,
      index.titleWords.vectors,
      titleWords.map(({ row }) => row),
    ),
    ofSummary: similaritiesIn(
      match,
      index.summaries,
      embedded.map(({ slot }) => slot),
    ),
    isVerbATitle: someWriteHas(({ titleTerms }) => titleTerms),
    isVerbAnOption: someWriteHas(({ optionTerms }) => optionTerms),
    setByVerb: verb ? argumentsTaking(verb, pool) : [],
    idsWanted: leaders.flatMap(({ profile }) => profile.idsNeeded.flat()),
  };
}

/** A request that may only look does, unless one of its words is what some write does. */
export function asksToLook({ ask: { intent, terms } }: Match, pool: Profile[]): boolean {
  if (intent.action || !intent.mayLook) return onlyLooks(intent);
  if (intent.verb.endsWith("ed")) return true;
  return !pool.some(({ writes, verb }) => writes && terms.has(verb));
}
