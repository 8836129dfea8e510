import { isContainer, isExactNumber, type Json, type JsonObject } from "./json";

/** Of a smaller container, the size is worked out again, which is cheaper than keeping it. */
const WORTH_KEEPING = 256;

const keysOfWide = new WeakMap<JsonObject, string[]>();

/** The engine sorts a wide object's keys each time that it lists them. */
export function keysIn(object: JsonObject): string[] {
  const keys = keysOfWide.get(object) ?? Object.keys(object);
  if (keys.length > WORTH_KEEPING) keysOfWide.set(object, keys);
  return keys;
}

/** A size in characters, found with no more work than it comes to. The count stops past `enough`. */
export function roughSize(value: Json, enough: number): number {
  if (typeof value === "string") return value.length + 2;
  if (!isContainer(value)) return isExactNumber(value) ? value.text.length : 2;
  let size = 2;
  const isList = Array.isArray(value);
  for (const one of isList ? value : keysIn(value)) {
    if (size > enough) break;
    size += roughSize(one, enough - size);
    if (!isList) size += roughSize(value[one as string] as Json, enough - size);
  }
  return size;
}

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
    else for (const key of keysIn(value)) sum += ofKey(key) + measure(value[key] as Json);
    // An empty one is as good as a scalar. Any other's brackets stand in for its last comma and one more.
    sum = sum === 0 ? ofScalar(value) : sum + ofKey(undefined);
    if (sum > WORTH_KEEPING) known.set(value, sum);
    return sum;
  };
}

function bytesOfScalar(scalar: Json): number {
  if (typeof scalar === "string" && !/[^ !#-[\]-~]/.test(scalar)) return scalar.length + 2;
  return isExactNumber(scalar) ? scalar.text.length : Buffer.byteLength(JSON.stringify(scalar));
}

/** What a member takes beside its value: a comma and, in an object, its key and a colon. */
export function bytesAround(key: string | number | undefined): number {
  return typeof key === "string" ? bytesOfScalar(key) + 2 : 1;
}

/** The UTF-8 bytes of a value's JSON, without writing it. */
export const jsonBytes = measureBy(bytesOfScalar, bytesAround);
