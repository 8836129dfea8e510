import type { Members } from "./members";
import type { Term } from "./term-index";
import { BITS_PER_COUNT, FIELDS, type Field, HIGHEST_COUNT } from "./wording";

const FIELD_WEIGHTS: Record<Field, number> = {
  name: 2,
  summary: 1.5,
  details: 0.6,
  parameterNames: 0.6,
  parameterText: 0.35,
  card: 2,
  phrases: 1,
  context: 0.7,
};
const SATURATION = 1.5;
const LENGTH_PENALTY = 0.6;

/** BM25F of each member, by slot. A term adds at most its weight. */
export function bm25(
  { index, mask, averageLengths }: Members,
  weights: Map<Term, number>,
): Float32Array {
  const scores = new Float32Array(mask.length);
  const { fieldLengths } = index.words;
  const fieldWeights = FIELDS.map((field) => FIELD_WEIGHTS[field]);
  const perWord = averageLengths.map((average) => LENGTH_PENALTY / average);
  for (const [term, weight] of weights) {
    const { postings, end } = term;
    for (let at = 0; at < end; at += 2) {
      const slot = postings[at] ?? 0;
      if (!mask[slot]) continue;
      let frequency = 0;
      let field = 0;
      for (let counts = postings[at + 1] ?? 0; counts !== 0; counts >>>= BITS_PER_COUNT, field++) {
        const count = counts & HIGHEST_COUNT;
        if (count === 0) continue;
        const length = fieldLengths[slot * FIELDS.length + field] ?? 0;
        const dilution = 1 - LENGTH_PENALTY + length * (perWord[field] ?? 0);
        frequency += (count * (fieldWeights[field] ?? 0)) / dilution;
      }
      scores[slot] = (scores[slot] ?? 0) + (weight * frequency) / (frequency + SATURATION);
    }
  }
  return scores;
}
