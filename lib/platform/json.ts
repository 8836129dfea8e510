import { hash } from "node:crypto";
import Big from "big.js";
import canonicalize from "canonicalize";
import {
  type ExactNumber,
  isContainer,
  isExactNumber,
  type Json,
  type JsonObject,
} from "@/lib/client/json";
import { keyOfStep } from "@/lib/client/subschemas";

export * from "@/lib/client/json";
export { isSameJson, pointerTo, spelledBy } from "@/lib/client/json-values";
export { withoutPinned } from "@/lib/client/without-pinned";
export { keyOfStep };

/** The keys that a JSON Pointer names. */
export function keysOf(pointer: string): string[] {
  return pointer.split("/").slice(1).map(keyOfStep);
}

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
    if (typeof at !== "object" || at === null) return at;
    if (isExactNumber(at)) return by(at, key);
    let copy: object | undefined;
    if (Array.isArray(at)) {
      let items: unknown[] | undefined;
      for (let index = 0; index < at.length; index++) {
        const mapped = map(at[index] as Json, key);
        if (mapped === at[index]) continue;
        items ??= at.slice();
        items[index] = mapped;
      }
      copy = items;
    } else {
      let members: Record<string, unknown> | undefined;
      for (const name of Object.keys(at)) {
        const mapped = map(at[name] as Json, name);
        if (mapped === at[name]) continue;
        members ??= { ...at };
        members[name] = mapped;
      }
      copy = members;
    }
    if (copy) originals?.set(copy, at);
    return copy ?? at;
  }
  return map(value, "");
}

/** Whether the engine's own writer, which is many times faster, gives a value's canonical form. */
function isPlain(value: unknown): boolean {
  if (typeof value === "string") return !/\p{Cs}/u.test(value);
  return value === null || typeof value === "boolean" || Number.isFinite(value);
}

function canonicalOf(value: unknown): string | undefined {
  if (isPlain(value) || (Array.isArray(value) && value.every(isPlain)))
    return JSON.stringify(value);
  if (isExactNumber(value) || typeof value === "bigint") return decimalOf(value).toString();
  if (Array.isArray(value)) return `[${value.map((item) => canonicalOf(item) ?? "null").join()}]`;
  // What is left to the library is a date, nothing at all, or has no canonical form.
  if (!isContainer(value) || typeof (value as { toJSON?: unknown }).toJSON === "function") {
    return canonicalize(value);
  }
  const members: string[] = [];
  for (const key of Object.keys(value).sort()) {
    const member = canonicalOf((value as JsonObject)[key]);
    if (member !== undefined) members.push(`${canonicalOf(key)}:${member}`);
  }
  return `{${members.join()}}`;
}

/**
 * The RFC 8785 form, in which equal values are equal text. The RFC knows only doubles; an exact
 * number is laid out by the same rules, with all its digits.
 */
export function canonicalJson(value: unknown): string {
  return canonicalOf(value) ?? "null";
}

export function sha256(text: string): string {
  return hash("sha256", text);
}
