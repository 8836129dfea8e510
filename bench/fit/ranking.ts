import { cardFitOf } from "@/lib/discovery/ranking/measures/card";
import { MEASURED } from "@/lib/discovery/ranking/rank";
import { CONTEXT, chancesOf, FADING, sumOf, TEMPERATURE } from "@/lib/discovery/ranking/scores";
import type { Shortlist } from "@/lib/discovery/ranking/shortlist";
import { lengthOfAsk, type Measure, WEIGHTS, type Weights } from "@/lib/discovery/ranking/weights";
import { type Example, minimise, rounded } from "./minimise";

const MEASURES = Object.keys(WEIGHTS.ranking) as Measure[];
const WIDTH = MEASURES.length;
/** Keeps a wrong label, or a tool that no measure can find, from outweighing the other requests. */
const LEAST_CHANCE = 0.003;
const SMALL = 0.006;
/** Holds a measure's two weights together. */
const ALIKE = 0.002;

interface MeasuredAsk {
  length: number;
  /** For each tool of the shortlist, its measures and the part of its score that is not fitted. */
  rows: Float32Array[];
  fixed: number[];
}

export interface RankingExample extends Example {
  asks: MeasuredAsk[];
  /** The places in the shortlist of each needed group. */
  groups: number[][];
}

export function rankingExample(
  { pool, named, contests }: Shortlist,
  groups: string[][],
  from: Example,
): RankingExample {
  const asks = contests.map((contest) => ({
    length: lengthOfAsk(contest.ask.concepts.length),
    rows: pool.map((profile) => {
      const measures = Object.assign({}, ...MEASURED.map(([, by]) => by(contest, profile)));
      return Float32Array.from(MEASURES, (name) => Number(measures[name] ?? 0));
    }),
    fixed: pool.map((one) => sumOf(cardFitOf(contest, one, [])) + (named.get(one.tool) ?? 0)),
  }));
  const places = (ids: string[]): number[] =>
    pool.flatMap(({ tool }, at) => (ids.includes(tool.id) ? [at] : []));
  return { ...from, asks, groups: groups.map(places) };
}

/** `weights` holds those for a short ask, then those for a long one. */
function scoresOf({ length, rows, fixed }: MeasuredAsk, weights: Float64Array): number[] {
  const own = weights
    .slice(0, WIDTH)
    .map((short, at) => short + length * ((weights[WIDTH + at] ?? 0) - short));
  return rows.map((row, tool) => {
    let score = fixed[tool] ?? 0;
    for (let at = 0; at < WIDTH; at++) score += (row[at] ?? 0) * (own[at] ?? 0);
    return score;
  });
}

function addSlopes({ length, rows }: MeasuredAsk, slopes: number[], gradient: Float64Array): void {
  rows.forEach((row, tool) => {
    const slope = slopes[tool] ?? 0;
    for (let at = 0; at < WIDTH; at++) {
      const change = slope * (row[at] ?? 0);
      gradient[at] = (gradient[at] ?? 0) + change * (1 - length);
      gradient[WIDTH + at] = (gradient[WIDTH + at] ?? 0) + change * length;
    }
  });
}

const total = (values: number[]): number => values.reduce((sum, value) => sum + value, 0);

/** The loss is minus the log of each group's chance, when the asks vote as in `liftsFromParts`. */
function addGradient(
  { asks, groups }: RankingExample,
  weights: Float64Array,
  scale: number,
  gradient: Float64Array,
): void {
  const scores = asks.map((ask) => scoresOf(ask, weights));
  const [whole = []] = scores;
  const best = Math.max(...scores.flat());
  const says = scores.map((own, at) => (at ? Math.exp(FADING * (Math.max(...own) - best)) : 1));
  const votes = scores.map((own, at) =>
    chancesOf(own.map((score, tool) => (1 - CONTEXT) * score + CONTEXT * (whole[tool] ?? 0))).map(
      (chance) => (chance * (says[at] ?? 0)) / total(says),
    ),
  );
  const pulls = whole.map(() => 0);
  for (const group of groups) {
    const chance = total(votes.flatMap((vote) => group.map((tool) => vote[tool] ?? 0)));
    for (const tool of group) pulls[tool] = -scale / groups.length / (LEAST_CHANCE + chance);
  }
  const slopes = votes.map((vote) => {
    const meanPull = total(vote.map((chance, tool) => chance * (pulls[tool] ?? 0))) / total(vote);
    return vote.map((chance, tool) => (chance * ((pulls[tool] ?? 0) - meanPull)) / TEMPERATURE);
  });
  const fromAll = whole.map((_, tool) => total(slopes.map((own) => own[tool] ?? 0)));
  asks.forEach((ask, at) => {
    const own = fromAll.map(
      (all, tool) => (1 - CONTEXT) * (slopes[at]?.[tool] ?? 0) + (at ? 0 : CONTEXT * all),
    );
    addSlopes(ask, own, gradient);
  });
}

export function fitRanking(examples: RankingExample[]): Weights["ranking"] {
  const weights = minimise({
    examples: examples.filter(({ groups }) => groups.some((group) => group.length > 0)),
    size: 2 * WIDTH,
    addGradient,
    restraint: (all, at) =>
      SMALL * (all[at] ?? 0) + ALIKE * ((all[at] ?? 0) - (all[(at + WIDTH) % (2 * WIDTH)] ?? 0)),
  });
  const pairs = MEASURES.map((name, at) => [
    name,
    [weights[at], weights[WIDTH + at]].map((one = 0) => rounded(one)),
  ]);
  return Object.fromEntries(pairs);
}
