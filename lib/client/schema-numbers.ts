// A schema ends up in someone else's JSON.stringify, which writes an exact number as a string.
import { holdsExact, isExactNumber, replaceExact } from "./json.ts";
import { asList, mapSchemas } from "./subschemas.ts";
import type { JsonSchema } from "./wire.js";

const BOUND = /^(?:(?:min|max)(?:imum|Length|Items|Properties|Contains)|exclusiveM(?:in|ax)imum)$/;

function roundBounds(schema: JsonSchema): JsonSchema {
  const entries = Object.entries(schema).flatMap(([keyword, value]) => {
    if (!isExactNumber(value)) return [[keyword, value]];
    // Rounded, it would describe other numbers.
    if (keyword === "multipleOf") return [];
    if (!BOUND.test(keyword)) return [[keyword, value]];
    return Number.isFinite(value.valueOf()) ? [[keyword, value.valueOf()]] : [];
  });
  return Object.fromEntries(entries);
}

/** A bound that is a string makes a schema invalid. The server holds a call to the exact one. */
export function withPlainBounds(schema: JsonSchema): JsonSchema {
  return holdsExact(schema) ? mapSchemas(schema, roundBounds) : schema;
}

/** Not only for exact numbers: in a run that was passed on as JSON they are strings already. */
function admitSpelledChoices(schema: JsonSchema): JsonSchema {
  const choices = "const" in schema ? [schema.const] : asList(schema.enum);
  const types = [schema.type].flat();
  const isNumeric = types.includes("integer") || types.includes("number");
  const spelled = choices.filter((one) => typeof one === "string" && /^-?\d/.test(one));
  if (!isNumeric || types.includes("string") || spelled.length === 0) return schema;
  return { ...schema, type: spelled.length === choices.length ? "string" : [...types, "string"] };
}

/** A long number that a model may copy is offered as a string of digits, which the server reads. */
export function withoutExactNumbers(schema: JsonSchema): JsonSchema {
  const spelled = replaceExact(withPlainBounds(schema), ({ text }) => text);
  return mapSchemas(spelled, admitSpelledChoices);
}
