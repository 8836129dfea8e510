/** An embedding's direction in one byte a dimension. Its length carries no meaning. */
export type Vector = Int8Array;

export function quantize(values: ArrayLike<number>): Vector {
  let largest = Number.MIN_VALUE;
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, Math.abs(values[at] ?? 0));
  const vector = new Int8Array(values.length);
  for (let at = 0; at < values.length; at++) {
    vector[at] = Math.round(((values[at] ?? 0) / largest) * 127);
  }
  return vector;
}

export function lengthOf(vector: Vector): number {
  let sum = 0;
  for (let at = 0; at < vector.length; at++) sum += (vector[at] ?? 0) * (vector[at] ?? 0);
  return Math.sqrt(sum) || 1;
}

export function cosine(left: Vector, right: Vector): number {
  let [product, ofLeft, ofRight] = [0, 0, 0];
  for (let at = 0; at < left.length; at++) {
    const one = left[at] ?? 0;
    const other = right[at] ?? 0;
    product += one * other;
    ofLeft += one * one;
    ofRight += other * other;
  }
  return product / (Math.sqrt(ofLeft * ofRight) || 1);
}

export interface Weighted {
  vector: Vector;
  weight: number;
}

/** The weighted mean of directions. */
export function blend(parts: Weighted[]): Vector {
  const sum = new Float64Array(parts[0]?.vector.length ?? 0);
  for (const { vector, weight } of parts) {
    const scale = weight / lengthOf(vector);
    for (let at = 0; at < sum.length; at++) sum[at] = (sum[at] ?? 0) + (vector[at] ?? 0) * scale;
  }
  return quantize(sum);
}

/** A model's typical cosine between a request and a tool that serves it, and one that does not. */
export interface SimilarityScale {
  related: number;
  unrelated: number;
}

/** About 0 for unrelated texts and about 1 for a request and its tool, whatever the model. */
export function similarity(cosineValue: number, { related, unrelated }: SimilarityScale): number {
  return (cosineValue - unrelated) / (related - unrelated);
}
