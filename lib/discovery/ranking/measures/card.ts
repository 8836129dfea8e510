import type { Signals } from "../../signals";
import { stateFit } from "../conditions";
import { type Match, similarityOf, similarityTo } from "../match";
import type { Profile } from "../profile";
import type { Ask } from "../query";
import type { Example } from "../tool-index";
import { type Measures, ramp } from "../weights";

const PHRASE_WEIGHT = 2;
export const NOT_FOR_WEIGHT = 3.5;
const STATE_WEIGHT = 0.9;

export function sharedTerms({ concepts }: Ask, example: Example): string[] {
  return example.terms.filter((term) => concepts.some((concept) => concept.term === term));
}

export function overlapOf(ask: Ask, phrase: Example): number {
  let shared = 0;
  for (const { term } of ask.concepts) if (phrase.terms.includes(term)) shared++;
  return (2 * shared) / (phrase.terms.length + ask.concepts.length || 1);
}

/** From 0, unless the ask says much the same as one of the phrases, to 1, when it says just that. */
export function attractionOf(match: Match, { tool }: Profile): number {
  let best = 0;
  for (const phrase of tool.card?.phrases ?? []) {
    const overlap = overlapOf(match.ask, phrase);
    best = Math.max(best, ramp(overlap, 0.4, 1), ramp(similarityTo(match, phrase.vector), 1, 2.2));
  }
  return best;
}

/**
 * From 0 to 1, how clearly the ask is one that the card rules out. A `notFor` line is about the
 * tool's own subject, so only what sets it apart from the tool counts against the tool.
 */
function repulsionOf(match: Match, profile: Profile): number {
  const { tool, nameTerms } = profile;
  if (!tool.card?.notFor.length) return 0;
  const own = similarityOf(match, tool.slot) ?? 0;
  const isApart = (term: string): boolean => !nameTerms.has(term);
  let best = 0;
  for (const line of tool.card.notFor) {
    const shared = sharedTerms(match.ask, line);
    const counts = shared.some(isApart) || !line.terms.some(isApart);
    const overlap = shared.length / (Math.min(line.terms.length, match.ask.concepts.length) || 1);
    const close = similarityTo(match, line.vector);
    const byMeaning = ramp(close, 0.8, 1.3) * ramp(close - own, 0.1, 0.5);
    best = Math.max(best, counts ? ramp(overlap, 0.4, 0.9) : 0, byMeaning);
  }
  return best > 0 ? Math.max(0, best - attractionOf(match, profile) ** 2) : 0;
}

export function nearestPhraseOf(match: Match, { tool }: Profile): number {
  return Math.max(
    0,
    ...(tool.card?.phrases ?? []).map(({ vector }) => similarityTo(match, vector)),
  );
}

export function byPhrases(match: Match, profile: Profile): Measures {
  const { card, slot } = profile.tool;
  if (!card?.phrases.length) return {};
  const own = similarityOf(match, slot) ?? 0;
  return { nearestPhrase: Math.max(0, nearestPhraseOf(match, profile) - own) };
}

/** What the card's examples and preconditions say about one ask. */
export function cardFitOf(match: Match, profile: Profile, state: string[]): Signals {
  const { card } = profile.tool;
  if (!card) return {};
  const attraction = attractionOf(match, profile);
  return {
    // The second share goes only to a request that is all but the phrase itself.
    phrases: PHRASE_WEIGHT * (attraction ** 2 + attraction ** 8),
    notFor: -NOT_FOR_WEIGHT * repulsionOf(match, profile),
    state: STATE_WEIGHT * stateFit(state, card.preconditions),
  };
}
