import { ROUTINE_TERMS } from "./actions";
import { unphrasedSimilarities } from "./match";
import { attractionOf, nearestPhraseOf, overlapOf } from "./measures/card";
import type { Contest } from "./measures/contest";
import { isDefinedBy } from "./members";
import { heldBy, type Profile, shareOf } from "./profile";
import type { Ask, Concept } from "./query";
import type { Weights } from "./weights";

type Evidence<Kind extends keyof Weights["relevance"]> = Record<
  keyof Weights["relevance"][Kind],
  number
>;

/** An owner wrote it to be searched for, so it counts for more than a word of the title. */
const CARD_WORD = 1.5;
/**
 * A smaller snapshot is held to the same standard, since a wrong tool costs as much there. A larger
 * one is several APIs, and no request is near them all.
 */
const TOOLS_COUNTED = { fewest: 200, most: 2000 };
/** Past this, length is no excuse, or any long text would be relevant. */
const WORDS_COUNTED = 12;
/** An ask that is this much like a phrase is one that the owner wants answered. */
const SAME_AS_PHRASE = 0.6;
/** How far phrases that are all beside the point can count against tools that are not. */
const LEAST_FROM_PHRASES = -0.2;

/** What the ask is about. Any catalog has `get`, and none has the names in its arguments. */
function subjectsOf({ concepts }: Ask): Concept[] {
  const said = concepts.filter(({ isImplied }) => !isImplied);
  const telling = said.filter(({ isValue, senses }) => !isValue || senses.length > 0);
  const subjects = telling.filter(({ term }) => !ROUTINE_TERMS.has(term));
  return subjects.length > 0 ? subjects : said;
}

function countInTitle(subjects: Concept[], { tool, titleTerms }: Profile): number {
  const count = (subject: Concept): number =>
    Math.max(
      heldBy(subject, titleTerms),
      tool.card ? CARD_WORD * heldBy(subject, tool.card.terms) : 0,
    );
  return subjects.reduce((sum, subject) => sum + count(subject), 0);
}

/** Of the nearest eighth, and at most five. */
function meanOfNearest(similarities: number[]): number {
  const count = Math.min(5, Math.ceil(similarities.length / 8));
  const nearest = Float64Array.from(similarities).sort().slice(-count);
  return nearest.reduce((sum, one) => sum + one, 0) / (nearest.length || 1);
}

/** Phrases bring everyday words into a catalog, so here a word counts only outside them. */
export function evidenceOfWords({ ask, members }: Contest, pool: Profile[]): Evidence<"byWords"> {
  const subjects = subjectsOf(ask);
  const defined = { has: (term: string) => isDefinedBy(members, term) };
  const phrases = pool.flatMap(({ tool }) => tool.card?.phrases ?? []);
  return {
    base: 1,
    inTitle: Math.log1p(Math.max(...pool.map((profile) => countInTitle(subjects, profile)))),
    known: shareOf(subjects, (subject) => heldBy(subject, defined)),
    phraseSaid: phrases.reduce((best, phrase) => Math.max(best, overlapOf(ask, phrase)), 0) ** 2,
  };
}

/**
 * Among many tools or phrases some are near any request by chance, so their numbers count against
 * them. Only a request on the catalog's subject is near all its tools. Undefined with no vectors.
 */
export function evidenceOfMeaning(
  contest: Contest,
  pool: Profile[],
  ofWords: Evidence<"byWords">,
): Evidence<"withMeaning"> | undefined {
  const { ask, asked, members } = contest;
  const tools = pool.map(({ tool }) => tool);
  const { each, typical } = unphrasedSimilarities(contest, tools);
  if (each.length === 0) return undefined;
  const phrases = tools.reduce((sum, { card }) => sum + (card?.phrases.length ?? 0), 0);
  const lead =
    Math.max(...pool.map((profile) => nearestPhraseOf(contest, profile))) - Math.max(...each);
  const sharePhrased = shareOf(tools, ({ card }) => Boolean(card?.phrases.length));
  const fromPhrases = lead > 0 ? lead : sharePhrased * Math.max(lead, LEAST_FROM_PHRASES);
  const { fewest, most } = TOOLS_COUNTED;
  const words = ask.concepts.slice(0, WORDS_COUNTED);
  return {
    ...ofWords,
    // A request of nothing but stop words has none that the catalog lacks.
    known: subjectsOf(ask).length > 0 ? ofWords.known : 1,
    nearestTools: meanOfNearest(each),
    typicalTool: typical,
    nearestWords: meanOfNearest(contest.titleWords.map(({ row }) => contest.ofWord(row))),
    doesThatToIt: Number(
      pool.some(({ action, object }) => action === asked && ask.terms.has(object)),
    ),
    toolCount: Math.log10(Math.min(most, Math.max(fewest, members.slots.length))),
    // Names, numbers and background draw an embedding away from every tool.
    length: Math.log1p(words.length),
    values: Math.log1p(words.filter(({ isValue }) => isValue).length),
    phraseLead: phrases > 0 ? fromPhrases : 0,
    phraseCount: sharePhrased * Math.log10(1 + phrases),
  };
}

function weighed<Name extends string>(
  evidence: Record<Name, number>,
  weights: Record<Name, number>,
): number {
  return (Object.keys(evidence) as Name[]).reduce(
    (sum, name) => sum + evidence[name] * weights[name],
    0,
  );
}

/** How sure we are that any of the tools has to do with the ask; 1 is just enough. */
export function relevanceOf(contest: Contest, pool: Profile[], { relevance }: Weights): number {
  if (pool.length === 0) return 0;
  const ofWords = evidenceOfWords(contest, pool);
  const ofMeaning = evidenceOfMeaning(contest, pool, ofWords);
  const isEmbedded = pool.every(({ tool }) => tool.titleWords !== undefined);
  return Math.max(
    Number(pool.some((profile) => attractionOf(contest, profile) >= SAME_AS_PHRASE)),
    ofMeaning ? weighed(ofMeaning, relevance.withMeaning) : 0,
    ofMeaning && isEmbedded ? 0 : weighed(ofWords, relevance.byWords),
  );
}
