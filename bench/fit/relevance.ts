import { evidenceOfMeaning, evidenceOfWords } from "@/lib/discovery/ranking/relevance";
import type { Shortlist } from "@/lib/discovery/ranking/shortlist";
import { WEIGHTS, type Weights } from "@/lib/discovery/ranking/weights";
import { type Example, minimise } from "./minimise";

type Kind = keyof Weights["relevance"];

/** Where the line is drawn. Words alone tell too little to decline as much without doing harm. */
const OFF_TOPIC_DECLINED: Record<Kind, number> = { withMeaning: 0.94, byWords: 0.8 };
const SMALL = 0.00005;
/** A relevance of 0 is this far under the line, in log odds. */
const UNIT = 6;

export interface RelevanceExample extends Example {
  isAnswerable: boolean;
  kind: Kind;
  /** The evidence for each ask. */
  asks: number[][];
}

export function relevanceExample(
  { pool, contests }: Shortlist,
  isAnswerable: boolean,
  from: Example,
): RelevanceExample {
  const kind = contests[0].meaning ? "withMeaning" : "byWords";
  const asks = contests.map((contest) => {
    const ofWords = evidenceOfWords(contest, pool);
    const evidence: Record<string, number> = evidenceOfMeaning(contest, pool, ofWords) ?? ofWords;
    // With no tool in the shortlist, nothing speaks for the request.
    return Object.keys(WEIGHTS.relevance[kind]).map((name) =>
      pool.length > 0 ? (evidence[name] ?? 0) : Number(name === "base"),
    );
  });
  return { ...from, isAnswerable, kind, asks };
}

function likeliestAsk({ asks }: RelevanceExample, weights: Float64Array): [odds: number, number[]] {
  let best: [number, number[]] = [Number.NEGATIVE_INFINITY, []];
  for (const ask of asks) {
    let odds = 0;
    for (let at = 0; at < ask.length; at++) odds += (ask[at] ?? 0) * (weights[at] ?? 0);
    if (odds > best[0]) best = [odds, ask];
  }
  return best;
}

/** The log odds that this share of the off-topic requests stay under. */
function lineUnder(examples: RelevanceExample[], weights: Float64Array, declined: number): number {
  const offTopic = examples
    .filter(({ isAnswerable }) => !isAnswerable)
    .map((example) => ({ share: example.share, odds: likeliestAsk(example, weights)[0] }))
    .sort((left, right) => left.odds - right.odds);
  let left = declined * offTopic.reduce((sum, { share }) => sum + share, 0);
  for (const { share, odds } of offTopic) {
    left -= share;
    if (left < 0) return odds;
  }
  throw new Error("There are no off-topic requests to draw the line by.");
}

/** A logistic regression on each request's likeliest ask, scaled so that 1 is just enough. */
function fitKind(all: RelevanceExample[], kind: Kind): Record<string, number> {
  const names = Object.keys(WEIGHTS.relevance[kind]);
  const examples = all.filter((example) => example.kind === kind);
  const weights = minimise(
    {
      examples,
      size: names.length,
      addGradient(example, current, scale, gradient) {
        const [odds, evidence] = likeliestAsk(example, current);
        const error = 1 / (1 + Math.exp(-odds)) - Number(example.isAnswerable);
        evidence.forEach((one, at) => {
          gradient[at] = (gradient[at] ?? 0) + scale * error * one;
        });
      },
      restraint: (current, at) => (names[at] === "base" ? 0 : SMALL * (current[at] ?? 0)),
    },
    20,
  );
  const line = lineUnder(examples, weights, OFF_TOPIC_DECLINED[kind]);
  const scaled = names.map((name, at) => {
    const weight = ((weights[at] ?? 0) + (name === "base" ? UNIT - line : 0)) / UNIT;
    return [name, Math.round(weight * 1000) / 1000];
  });
  return Object.fromEntries(scaled);
}

export function fitRelevance(examples: RelevanceExample[]): Weights["relevance"] {
  const fitted = {
    withMeaning: fitKind(examples, "withMeaning"),
    byWords: fitKind(examples, "byWords"),
  };
  return fitted as Weights["relevance"];
}
