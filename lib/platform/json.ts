import { createHash } from "node:crypto";
import Big from "big.js";
import canonicalize from "canonicalize";
import {
  type ExactNumber,
  holdsExact,
  isContainer,
  isExactNumber,
  type Json,
  maskValue,
  unmaskText,
} from "@/lib/client/json";

export * from "@/lib/client/json";
export { pointerTo } from "@/lib/client/json-values";

export function isJsonNumber(value: unknown): value is number | ExactNumber {
  return typeof value === "number" || isExactNumber(value);
}

/** A number as the decimal that was written, for comparing and dividing without error. */
export function decimalOf(number: number | bigint | ExactNumber): Big {
  return new Big(String(number));
}

export function isWhole({ c: digits, e: exponent }: Big): boolean {
  return digits.length <= exponent + 1;
}

/**
 * `value` with each exact number replaced, for a library that cannot take one. Only what holds one
 * is copied, and `originals` learns what each copy was made from.
 */
export function mapExact(
  value: Json,
  by: (number: ExactNumber, key: string) => unknown,
  originals?: WeakMap<object, Json>,
): unknown {
  function map(at: Json, key: string): unknown {
    if (isExactNumber(at)) return by(at, key);
    if (!isContainer(at) || !holdsExact(at)) return at;
    const copy = Array.isArray(at)
      ? at.map((item) => map(item, key))
      : Object.fromEntries(Object.entries(at).map(([name, one]) => [name, map(one, name)]));
    originals?.set(copy, at);
    return copy;
  }
  return map(value, "");
}

/**
 * The RFC 8785 form, in which equal values are equal text. The RFC knows only doubles; an exact
 * number is laid out by the same rules, with all its digits.
 */
export function canonicalJson(value: unknown): string {
  const masked = maskValue(value, (number) => decimalOf(number).toString());
  const json = canonicalize(masked) ?? "null";
  return masked === value ? json : unmaskText(json);
}

export function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}
