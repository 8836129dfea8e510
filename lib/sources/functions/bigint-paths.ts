import {
  isContainer,
  isJsonNumber,
  isJsonObject,
  type Json,
  type JsonObject,
} from "@/lib/platform/json";
import { compileSchema, type Validator } from "@/lib/platform/json-schema";

/** Marks the schema of a value that its function declares as `bigint`. */
export const BIGINT = "x-bigint";

const declaresBigint = new WeakMap<JsonObject, boolean>();
const branchValidators = new WeakMap<JsonObject, Validator>();

/** Where valid arguments hold a number that the function takes as a `bigint`. */
export function bigintPaths(root: JsonObject, args: JsonObject): string[][] {
  const declares = declaresBigint.get(root) ?? JSON.stringify(root).includes(`"${BIGINT}"`);
  declaresBigint.set(root, declares);
  const { $schema = null, definitions = {} } = root;

  function admits(branch: JsonObject, value: Json): boolean {
    const validate =
      branchValidators.get(branch) ?? compileSchema({ ...branch, $schema, definitions });
    branchValidators.set(branch, validate);
    return validate(value).length === 0;
  }

  // The generator writes only these keywords, and merges intersections.
  function find(schema: Json | undefined, value: Json, path: string[]): string[][] {
    if (!isJsonObject(schema)) return [];
    const { $ref, anyOf, properties, additionalProperties, items, additionalItems } = schema;
    if (schema[BIGINT] && isJsonNumber(value)) return [path];
    if (typeof $ref === "string") {
      return find(memberOf(definitions, $ref.replace("#/definitions/", "")), value, path);
    }
    if (Array.isArray(anyOf)) {
      const taken = anyOf.filter(isJsonObject).find((branch) => admits(branch, value));
      return find(taken, value, path);
    }
    if (!isContainer(value)) return [];
    const schemaAt = (key: string): Json | undefined => {
      if (!Array.isArray(value)) return memberOf(properties, key) ?? additionalProperties;
      return Array.isArray(items) ? (memberOf(items, key) ?? additionalItems) : items;
    };
    return Object.entries(value).flatMap(([key, one]) => find(schemaAt(key), one, [...path, key]));
  }

  return declares ? find(root, args, []) : [];
}

function memberOf(holder: Json | undefined, key: string): Json | undefined {
  return isContainer(holder) && Object.hasOwn(holder, key) ? Reflect.get(holder, key) : undefined;
}
