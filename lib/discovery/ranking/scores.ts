import type { Signal, Signals } from "../signals";
import type { Profile } from "./profile";

/** One tool against one ask. */
export interface Scored {
  profile: Profile;
  signals: Signals;
}

/** The lead in score that makes one tool e times as likely as another. */
export const TEMPERATURE = 0.27;
/** How much the whole request counts within a part, which may say only "then save it". */
export const CONTEXT = 0.35;
/** How fast a part's vote shrinks as its best tool falls behind the best of any part. */
export const FADING = 0.8;
const NARROWEST_LEAD = 0.01;

export function sumOf(signals: Signals): number {
  let sum = 0;
  for (const signal in signals) sum += signals[signal as Signal] ?? 0;
  return sum;
}

/** Turns scores into the chance that each tool is the one wanted. */
export function chancesOf(scores: number[]): number[] {
  const best = Math.max(...scores);
  const odds = scores.map((score) => Math.exp((score - best) / TEMPERATURE));
  const total = odds.reduce((sum, one) => sum + one, 0);
  return odds.map((one) => one / total);
}

/**
 * What the parts of a request add to each tool's score. Each part shares one vote among the tools,
 * so the clear best for a part passes the runners-up of another. A part that no tool fits well,
 * such as a pleasantry, has a smaller vote. Every list is in the same order.
 */
export function liftsFromParts(whole: Scored[], parts: Scored[][]): number[] {
  const wholeScores = whole.map(({ signals }) => sumOf(signals));
  const partScores = parts.map((part) => part.map(({ signals }) => sumOf(signals)));
  const best = Math.max(...wholeScores, ...partScores.flat());
  const votes = partScores.map((scores) => {
    const weight = Math.exp(FADING * (Math.max(...scores) - best));
    const inContext = scores.map(
      (score, at) => (1 - CONTEXT) * score + CONTEXT * (wholeScores[at] ?? 0),
    );
    return chancesOf(inContext).map((chance) => weight * chance);
  });
  return chancesOf(wholeScores).map((chance, at) => {
    const fromParts = votes.reduce((sum, vote) => sum + (vote[at] ?? 0), 0);
    return TEMPERATURE * Math.log1p(fromParts / chance);
  });
}

/**
 * For a request that only looks: holds every write back by as much as it takes for a read to come
 * first. Words alone can favour a write by more than any fixed penalty.
 */
export function withReadFirst(scored: Scored[]): Scored[] {
  const best = (among: Scored[]): number => Math.max(...among.map(({ signals }) => sumOf(signals)));
  const isWrite = ({ profile, signals }: Scored): boolean => profile.writes && !signals.exactName;
  const others = scored.filter((one) => !isWrite(one));
  const excess = best(scored.filter(isWrite)) - best(others) + NARROWEST_LEAD;
  if (others.length === 0 || excess <= 0) return scored;
  return scored.map((one) => {
    const intent = (one.signals.intent ?? 0) - excess;
    return isWrite(one) ? { ...one, signals: { ...one.signals, intent } } : one;
  });
}
