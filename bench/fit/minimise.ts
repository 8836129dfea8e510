const STEPS = 1500;
const BATCH = 48;
const FIRST_RATE = 0.04;
/** A prime above any count of examples, so that each pass meets every one, in a fixed mixed order. */
const STRIDE = 1_000_003;

export interface Example {
  /** The set that it comes from. */
  set: string;
  /** How much it counts. */
  share: number;
}

export interface Problem<Kind extends Example> {
  examples: Kind[];
  size: number;
  /** Adds the gradient of one example's loss, times `scale`. */
  addGradient(example: Kind, weights: Float64Array, scale: number, gradient: Float64Array): void;
  /** The gradient of the penalty that keeps a weight small. */
  restraint(weights: Float64Array, at: number): number;
}

/** Adam over small batches, from zero. The same examples always give the same weights. */
export function minimise<Kind extends Example>(problem: Problem<Kind>, pace = 1): Float64Array {
  const { examples, size } = problem;
  const weights = new Float64Array(size);
  const [mean, spread] = [new Float64Array(size), new Float64Array(size)];
  const meanShare = examples.reduce((sum, { share }) => sum + share, 0) / examples.length;
  for (let step = 1; step <= STEPS * pace; step++) {
    const gradient = weights.map((_, at) => problem.restraint(weights, at));
    for (let turn = step * BATCH; turn < (step + 1) * BATCH; turn++) {
      const example = examples[(turn * STRIDE) % examples.length] as Kind;
      problem.addGradient(example, weights, example.share / meanShare / BATCH, gradient);
    }
    const rate = FIRST_RATE * (1 - step / (STEPS * pace)) ** 2;
    gradient.forEach((slope, at) => {
      const first = 0.9 * (mean[at] ?? 0) + 0.1 * slope;
      const second = 0.999 * (spread[at] ?? 0) + 0.001 * slope ** 2;
      [mean[at], spread[at]] = [first, second];
      const unit = Math.sqrt(second / (1 - 0.999 ** step)) + 1e-8;
      weights[at] = (weights[at] ?? 0) - (rate * first) / (1 - 0.9 ** step) / unit;
    });
  }
  return weights;
}

export function rounded(weight: number): number {
  return Math.round(weight * 100) / 100;
}
