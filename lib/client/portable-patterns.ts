import { asList, asSchema, subschemasOf, without } from "./subschemas.ts";
import type { JsonSchema } from "./wire.js";

const PORTABLE_ESCAPE = /\\(?:[dDsSwWbBtnrfv]|x[\da-fA-F]{2}|u[\da-fA-F]{4}|([ -/:-@[-`{-~]))/g;
/** Another escape, a group other than `(?:`, or a class that is empty, nested or POSIX. */
const DIALECT = /\\|\(\?(?!:)|\[\^?\]|\[[^\]]*\[/;

/**
 * Whether it keeps to what regular expressions mean everywhere. OpenAI refuses a whole request for
 * one pattern with `\p{L}`, a named group or, at some of its endpoints, a look-around.
 */
function isPortable(pattern: unknown): boolean {
  if (typeof pattern !== "string") return false;
  if (DIALECT.test(pattern.replace(PORTABLE_ESCAPE, "a"))) return false;
  // The strict syntax is nearest to other engines', but takes escaped punctuation only by number.
  const strict = pattern.replace(PORTABLE_ESCAPE, (written, mark?: string) =>
    mark ? `\\x${mark.charCodeAt(0).toString(16)}` : written,
  );
  try {
    new RegExp(strict, "u");
    return true;
  } catch {
    return false;
  }
}

function unportableKeywords({ pattern, patternProperties }: JsonSchema): string[] {
  const keywords = pattern === undefined || isPortable(pattern) ? [] : ["pattern"];
  if (Object.keys(asSchema(patternProperties)).every(isPortable)) return keywords;
  return [...keywords, "patternProperties", "additionalProperties", "unevaluatedProperties"];
}

function losesPattern(schema: unknown): boolean {
  return subschemasOf(asSchema(schema)).some((one) => unportableKeywords(one).length > 0);
}

/** Also drops what would allow less once a pattern inside it is gone, such as a `not`. */
export function withPortablePatterns(schema: JsonSchema): JsonSchema {
  const overlaps = asList(schema.oneOf).some(losesPattern);
  const dropped = [
    ...unportableKeywords(schema),
    ...(losesPattern(schema.not) ? ["not"] : []),
    ...(losesPattern(schema.if) ? ["if", "then", "else"] : []),
    ...(overlaps ? ["oneOf"] : []),
  ];
  return without(overlaps ? { anyOf: schema.oneOf, ...schema } : schema, dropped);
}
