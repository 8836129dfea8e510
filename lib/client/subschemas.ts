import { isJsonObject } from "./json.ts";
import type { JsonSchema } from "./wire.js";

/** Keywords that hold schemas under the names of an object's properties. */
export const BY_PROPERTY = ["properties", "dependentSchemas", "dependencies"];
export const SCHEMA_MAPS = [...BY_PROPERTY, "patternProperties", "$defs", "definitions"];
const SUBSCHEMAS = [
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains", "propertyNames"],
  ...["additionalProperties", "unevaluatedProperties"],
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
];

export function asSchema(value: unknown): JsonSchema {
  return isJsonObject(value) ? value : {};
}

export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function without(schema: JsonSchema, keywords: string[]): JsonSchema {
  return Object.fromEntries(Object.entries(schema).filter(([key]) => !keywords.includes(key)));
}

/** Applies `change` to each subschema, outermost first. Data, such as a `default`, is left. */
export function mapSchemas(
  schema: JsonSchema,
  change: (one: JsonSchema) => JsonSchema,
): JsonSchema {
  const visit = (one: unknown): unknown => {
    if (Array.isArray(one)) return one.map(visit);
    return isJsonObject(one) ? mapSchemas(one, change) : one;
  };
  const entries = Object.entries(change(schema)).map(([keyword, value]) => {
    if (SUBSCHEMAS.includes(keyword)) return [keyword, visit(value)];
    if (!SCHEMA_MAPS.includes(keyword)) return [keyword, value];
    const members = Object.entries(asSchema(value)).map(([key, one]) => [key, visit(one)]);
    return [keyword, Object.fromEntries(members)];
  });
  return Object.fromEntries(entries);
}

/** The schema and all that it holds, outermost first. */
export function subschemasOf(schema: JsonSchema): JsonSchema[] {
  const all: JsonSchema[] = [];
  mapSchemas(schema, (one) => {
    all.push(one);
    return one;
  });
  return all;
}

/** The key that one step of a JSON Pointer names. */
export function keyOfStep(step: string): string {
  return step.replaceAll("~1", "/").replaceAll("~0", "~");
}

/** One step of the JSON Pointer in a reference. */
export function readStep(step: string): string {
  let text = step;
  try {
    text = decodeURIComponent(step);
  } catch {
    // A bare percent sign stands for itself.
  }
  return keyOfStep(text);
}

/** Undefined unless the reference is a JSON Pointer to something in the schema. */
export function resolve(root: JsonSchema, ref: string): unknown {
  const [base, ...steps] = ref.split("/");
  if (base !== "#") return undefined;
  return steps.reduce<unknown>((at, step) => Reflect.get(Object(at), readStep(step)), root);
}
