import { byId } from "@/lib/platform/page";
import type { Signal, Signals } from "../signals";
import type { Meaning } from "./match";
import { byArguments, byLookup } from "./measures/arguments";
import { byPhrases, cardFitOf } from "./measures/card";
import { byMeaning, byWords } from "./measures/closeness";
import { asksToLook, type Contest } from "./measures/contest";
import { byIntent } from "./measures/intent";
import { byNumber, byScope, byWording } from "./measures/title";
import type { Members } from "./members";
import type { Profile } from "./profile";
import type { Query } from "./query";
import { redirect } from "./redirect";
import { relevanceOf } from "./relevance";
import { liftsFromParts, type Scored, sumOf, withReadFirst } from "./scores";
import { shortlistFor } from "./shortlist";
import { lengthOfAsk, type Measures, WEIGHTS, type Weights, weighed } from "./weights";

export interface Candidate {
  id: string;
  /** The sum of `signals`. */
  score: number;
  signals: Signals;
}

export interface Ranking {
  /** Best first, ties by id. When nothing is relevant, these are only the nearest misses. */
  candidates: Candidate[];
  /** How well the best tool fits; 1 is just enough. */
  relevance: number;
  isRelevant: boolean;
}

export interface RankOptions {
  limit: number;
  /** Without it, tools are ranked by their words. */
  meaning?: Meaning | undefined;
  /** Signals to leave out, for measuring what each is worth. */
  without?: Signal[];
  weights?: Weights;
}

/** The signals whose weights are fitted. */
export const MEASURED: [Signal, (contest: Contest, profile: Profile) => Measures][] = [
  ["meaning", byMeaning],
  ["words", byWords],
  ["title", byWording],
  ["title", byNumber],
  ["title", byScope],
  ["intent", byIntent],
  ["arguments", byArguments],
  ["lookup", byLookup],
  ["phrases", byPhrases],
];

function rounded(value: number): number {
  return Math.round(value * 1000) / 1000;
}

function candidateOf({ profile, signals: shares }: Scored): Candidate {
  const signals: Signals = {};
  for (const [signal, share] of Object.entries(shares)) {
    if (rounded(share) !== 0) signals[signal as Signal] = rounded(share);
  }
  return { id: profile.tool.id, score: rounded(sumOf(signals)), signals };
}

/** Ranks the members for a query. No other document in the index has any effect on the result. */
export function rank(members: Members, query: Query, options: RankOptions): Ranking {
  const { limit, meaning, without = [], weights = WEIGHTS } = options;
  const asked = without.includes("parts") ? { ...query, parts: [] } : query;
  const { pool, named, contests } = shortlistFor(members, asked, meaning);

  function score(contest: Contest): Scored[] {
    const length = lengthOfAsk(contest.ask.concepts.length);
    const scored = pool.map((profile) => {
      const signals = cardFitOf(contest, profile, query.state);
      for (const [signal, measure] of MEASURED) {
        signals[signal] =
          (signals[signal] ?? 0) + weighed(measure(contest, profile), length, weights);
      }
      signals.exactName = named.get(profile.tool) ?? 0;
      for (const signal of without) signals[signal] = 0;
      return { profile, signals };
    });
    return redirect(scored);
  }

  const [whole, ...parts] = contests;
  const scored = score(whole);
  const lifts = liftsFromParts(scored, parts.map(score));
  const relevances = contests.map((contest) => relevanceOf(contest, pool, weights));
  const relevance = rounded(Math.max(named.size > 0 ? 1 : 0, ...relevances));
  const lifted = scored.map(({ profile, signals }, at) => ({
    profile,
    signals: { ...signals, parts: lifts[at] ?? 0 },
  }));
  const looks = asksToLook(whole, pool) && !without.includes("intent");
  const candidates = (looks ? withReadFirst(lifted) : lifted)
    .map(candidateOf)
    .sort((left, right) => right.score - left.score || byId(left, right))
    .slice(0, limit);
  return { candidates, relevance, isRelevant: relevance >= 1 };
}
