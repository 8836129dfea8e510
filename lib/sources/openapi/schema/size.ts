import { type Json, replaceExact } from "@/lib/platform/json";

/**
 * A schema's length as JSON. An exact number counts as its nearest double, so that how many digits
 * a bound has never decides what is inlined or left out.
 */
export function sizeOf(schema: Json): number {
  const text = JSON.stringify(schema);
  // There an exact number is a string of digits, which few schemas have.
  return /"-?\d/.test(text) ? JSON.stringify(replaceExact(schema, Number)).length : text.length;
}
