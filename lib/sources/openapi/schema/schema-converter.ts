import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import type { Spec } from "../spec/spec";
import { bundle } from "./bundle";
import { type Outline, outline } from "./outline";
import { openTranslator, type Translated, type Translator } from "./translate";

// In characters of JSON. Each argument has its own allowance, so adding one reshapes no other.
const MAX_BODY_SIZE = 24_000;
const MAX_PARAMETER_SIZE = 8_000;
const MAX_OUTPUT_SIZE = 8_000;
/** An argument's own fields matter most, so they alone may take this many times the allowance. */
const TOP_LEVEL_FACTOR = 3;
const MAX_CUT_DEPTH = 12;

/** Turns the spec's schemas into bounded, self-contained JSON Schema 2020-12. */
export interface SchemaConverter {
  body(raw: Json): JsonObject;
  parameter(raw: Json, argument: string): JsonObject;
  /** Nothing if it is too large to be whole. Equal schemas give the same object. */
  output(raw: Json): JsonObject | undefined;
}

export function openSchemaConverter(spec: Spec): SchemaConverter {
  const requests = openTranslator(spec, "request");
  const responses = openTranslator(spec, "response");
  const input = (raw: Json, maxSize: number, prefix: string): JsonObject => {
    const fitted = deepestFit(requests, requests.translate(raw), maxSize);
    return fitted ? bundle(fitted, prefix) : {};
  };
  return {
    body: memoized((raw) => input(raw, MAX_BODY_SIZE, "")),
    // No name from the spec keeps two underscores in a row, so arguments' `$defs` never clash.
    parameter: (raw, argument) => input(raw, MAX_PARAMETER_SIZE, `${escapeName(argument)}__`),
    output: memoized((raw) => {
      const limits = { maxDepth: Infinity, maxSize: MAX_OUTPUT_SIZE };
      const whole = outline(responses, responses.translate(raw), limits);
      return whole && bundle(whole, "");
    }),
  };
}

function deepestFit(
  translator: Translator,
  root: Translated,
  maxSize: number,
): Outline | undefined {
  const whole = outline(translator, root, { maxDepth: Infinity, maxSize });
  if (whole) return whole;
  const stretched = maxSize * TOP_LEVEL_FACTOR;
  let best = outline(translator, root, { maxDepth: 1, maxSize: stretched });
  if (!best) return outline(translator, root, { maxDepth: 0, maxSize: stretched });
  for (let maxDepth = 2; best.cut && maxDepth <= MAX_CUT_DEPTH; maxDepth++) {
    const deeper = outline(translator, root, { maxDepth, maxSize });
    if (!deeper) break;
    best = deeper;
  }
  return best;
}

/** Large specs use a few hundred schemas in thousands of operations. */
function memoized<T>(convert: (raw: Json) => T): (raw: Json) => T {
  const known = new Map<string, T>();
  return (raw) => {
    const key = stringifyJson(raw);
    if (!known.has(key)) known.set(key, convert(raw));
    return known.get(key) as T;
  };
}

function escapeName(name: string): string {
  return name.replace(/[^A-Za-z0-9]/g, (character) => `-${character.charCodeAt(0)}-`);
}
