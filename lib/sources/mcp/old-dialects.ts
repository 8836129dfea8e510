// Servers that are generated from an API's spec pass on its schemas: draft-04, OpenAPI 3.0, and from
// Java draft-03.
import {
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  stringifyJson,
} from "@/lib/platform/json";
import { compileSchema } from "@/lib/platform/json-schema";
import { orNull, plainKeywords } from "@/lib/sources/openapi/schema/keywords";
import { walkSchema } from "./walk-schema";

const NUMERIC =
  /^(minimum|maximum|exclusiveM(in|ax)imum|multipleOf|m(in|ax)(Length|Items|Properties))$/;

/** Each rewrites one schema in place. What is plainly broken, and no dialect's, is left to fail. */
interface Upgrade {
  applies(schema: JsonObject): boolean;
  apply(schema: JsonObject): void;
}

const numericKeys = (schema: JsonObject): string[] =>
  Object.keys(schema).filter((key) => NUMERIC.test(key));

function isOldNumber(key: string, value: Json | undefined): boolean {
  if (typeof value === "boolean") return key.startsWith("exclusive");
  return value === null || (typeof value === "string" && /^-?\d+(\.\d+)?$/.test(value));
}

const bounds: Upgrade = {
  applies: (schema) => numericKeys(schema).some((key) => isOldNumber(key, schema[key])),
  apply(schema) {
    const written = Object.fromEntries(numericKeys(schema).map((key) => [key, take(schema, key)]));
    Object.assign(schema, plainKeywords(written as JsonObject));
  },
};

const typeNames: Upgrade = {
  applies: ({ type = [] }) =>
    [type].flat().some((name) => name === "any" || name === "file" || /^[A-Z]/.test(textOf(name))),
  apply(schema) {
    const written = take(schema, "type") as Json;
    if (![written].flat().includes("any")) {
      schema.type = plainKeywords({ type: written }).type ?? written;
    }
  },
};

const requiredFlag: Upgrade = {
  applies: (schema) => typeof schema.required === "boolean" || flagged(schema).length > 0,
  apply(schema) {
    const listed = take(schema, "required");
    const names = new Set([...(Array.isArray(listed) ? listed : []), ...flagged(schema)]);
    if (names.size > 0) schema.required = [...names];
  },
};

const tuples: Upgrade = {
  applies: ({ items }) => Array.isArray(items),
  apply(schema) {
    const [first, rest] = [take(schema, "items") as Json[], take(schema, "additionalItems")];
    if (first.length > 0) schema.prefixItems = first;
    if (rest !== undefined) schema.items = rest;
  },
};

const dependencies: Upgrade = {
  applies: (schema) => isJsonObject(schema.dependencies),
  apply(schema) {
    for (const [name, needs] of Object.entries(take(schema, "dependencies") as JsonObject)) {
      const isNames = typeof needs === "string" || Array.isArray(needs);
      const keyword = isNames ? "dependentRequired" : "dependentSchemas";
      const others = schema[keyword] as JsonObject | undefined;
      schema[keyword] = { ...others, [name]: isNames ? [needs].flat() : needs };
    }
  },
};

const nullable: Upgrade = {
  applies: (schema) => typeof schema.nullable === "boolean",
  apply(schema) {
    if (!take(schema, "nullable")) return;
    const widened = orNull(schema);
    for (const key of Object.keys(schema)) delete schema[key];
    Object.assign(schema, widened);
  },
};

// `nullable` comes last, since it may move the other keywords into a branch.
const UPGRADES = [bounds, typeNames, requiredFlag, tuples, dependencies, nullable];

/**
 * Whether a schema has older keywords and cannot be used as it is. One that can must stay as it was
 * written, or its digest would change under the runs that hold it.
 */
export function needsUpgrade(root: JsonObject): boolean {
  const isOld = walkSchema(root).some(({ schema }) => UPGRADES.some((one) => one.applies(schema)));
  if (!isOld) return false;
  try {
    compileSchema(root);
    return false;
  } catch {
    return true;
  }
}

/** The same schema in 2020-12, the one dialect that every client reads. */
export function upgraded(written: JsonObject): JsonObject {
  const root = parseJson(stringifyJson(written)) as JsonObject;
  const schemas = walkSchema(root).map(({ schema }) => schema);
  const references = schemas.map(({ $ref }) => textOf($ref));
  delete root.nullable;
  for (const schema of schemas) {
    delete schema.$schema;
    upgradeId(schema, references);
    if (typeof schema.$ref === "string") schema.$ref = upgradedReference(schema.$ref);
    for (const one of UPGRADES) if (one.applies(schema)) one.apply(schema);
  }
  return root;
}

/** Generators put an `id` on everything. As an `$id` it would move the base of every `$ref` below. */
function upgradeId(schema: JsonObject, references: string[]): void {
  const id = textOf(take(schema, "id") ?? take(schema, "$id")).replace(/#$/, "");
  if (!id || !references.some((ref) => ref === id || ref.startsWith(`${id}#`))) return;
  if (!id.startsWith("#")) schema.$id = id;
  else if (!id.startsWith("#/")) schema.$anchor = id.slice(1);
}

function upgradedReference(reference: string): string {
  return reference.replace(/#.*/s, (pointer) =>
    pointer
      .replace(/\/items(?=\/\d+(\/|$))/g, "/prefixItems")
      .replace(/\/additionalItems(?=\/|$)/g, "/items"),
  );
}

/** In draft-03 a property itself says that it is required. */
function flagged({ properties }: JsonObject): string[] {
  return Object.entries(isJsonObject(properties) ? properties : {})
    .filter(([, property]) => isJsonObject(property) && property.required === true)
    .map(([name]) => name);
}

function take(schema: JsonObject, key: string): Json | undefined {
  const value = schema[key];
  delete schema[key];
  return value;
}

function textOf(value: Json | undefined): string {
  return typeof value === "string" ? value : "";
}
