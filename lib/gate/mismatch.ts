import { decimalOf, isJsonNumber, isJsonObject, stringifyJson } from "@/lib/platform/json";
import { clipped } from "@/lib/platform/text";

export function shown(value: unknown): string {
  return clipped(stringifyJson(value));
}

function isSameNumber(a: unknown, b: unknown): boolean {
  return isJsonNumber(a) && isJsonNumber(b) && decimalOf(a).eq(decimalOf(b));
}

/** The first place where `actual` lacks what `expected` has. Objects may have more; lists may not. */
export function mismatch(expected: unknown, actual: unknown, path: string): string | undefined {
  if (actual === undefined) return `${path} is missing; expected ${shown(expected)}.`;
  if (Array.isArray(expected) && Array.isArray(actual) && expected.length !== actual.length) {
    return `${path} has ${actual.length} entries; expected ${expected.length}.`;
  }
  const alike = [Array.isArray, isJsonObject].some((is) => is(expected) && is(actual));
  if (!alike) {
    if (expected === actual || isSameNumber(expected, actual)) return undefined;
    return `${path} is ${shown(actual)}; expected ${shown(expected)}.`;
  }
  const members = new Map(Object.entries(actual as object));
  return Object.entries(expected as object)
    .map(([key, value]) => mismatch(value, members.get(key), `${path}.${key}`))
    .find(Boolean);
}
