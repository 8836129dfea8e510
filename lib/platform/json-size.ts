import { isContainer, isExactNumber, type Json } from "./json";

/** Of a smaller container, the size is worked out again, which is cheaper than keeping it. */
const WORTH_KEEPING = 256;

/**
 * A measure of values that adds up over their parts. A part that a value holds many times is walked
 * once, so a value must not be changed after it has been measured.
 */
export function measureBy(
  ofScalar: (scalar: Json) => number,
  ofKey: (key: string | undefined) => number,
): (value: Json) => number {
  const known = new WeakMap<object, number>();
  return function measure(value: Json): number {
    if (!isContainer(value)) return ofScalar(value);
    let sum = known.get(value);
    if (sum !== undefined) return sum;
    sum = 0;
    if (Array.isArray(value)) for (const item of value) sum += ofKey(undefined) + measure(item);
    else for (const key of Object.keys(value)) sum += ofKey(key) + measure(value[key] as Json);
    // An empty one is as good as a scalar. Any other's brackets stand in for its last comma and one more.
    sum = sum === 0 ? ofScalar(value) : sum + ofKey(undefined);
    if (sum > WORTH_KEEPING) known.set(value, sum);
    return sum;
  };
}

function bytesOfScalar(scalar: Json): number {
  return isExactNumber(scalar) ? scalar.text.length : Buffer.byteLength(JSON.stringify(scalar));
}

/** What a member takes beside its value: a comma and, in an object, its key and a colon. */
export function bytesAround(key: string | number | undefined): number {
  return typeof key === "string" ? bytesOfScalar(key) + 2 : 1;
}

/** The UTF-8 bytes of a value's JSON, without writing it. */
export const jsonBytes = measureBy(bytesOfScalar, bytesAround);
