import fitted from "./weights.json";

/** `npm run bench:fit` writes these. Each measure has a weight for a short ask and for a long one. */
export type Weights = typeof fitted;
export const WEIGHTS: Weights = fitted;

export type Measure = keyof Weights["ranking"];
export type Measures = Partial<Record<Measure, number | boolean>>;

const SHORT = Math.log(3);
const LONG = Math.log(20);

/** 0 up to `from`, and 1 from `to` on. */
export function ramp(value: number, from: number, to: number): number {
  return Math.min(1, Math.max(0, (value - from) / (to - from)));
}

/**
 * From 0, for three telling words or fewer, to 1, for twenty or more. Grammar says much about a short
 * request, and little about one that tells a story.
 */
export function lengthOfAsk(words: number): number {
  return ramp(Math.log(words), SHORT, LONG);
}

export function weighed(measures: Measures, length: number, { ranking }: Weights): number {
  let total = 0;
  for (const name in measures) {
    const value = Number(measures[name as Measure]);
    if (value === 0) continue;
    const [short = 0, long = 0] = ranking[name as Measure];
    total += value * (short + (long - short) * length);
  }
  return total;
}
