import { isJsonObject } from "./json.ts";
import {
  asList,
  asSchema,
  BY_PROPERTY,
  mapSchemas,
  readStep,
  SCHEMA_MAPS,
  subschemasOf,
} from "./subschemas.ts";
import type { JsonSchema } from "./wire.js";

/** By real name. A name has one alias throughout a schema, which is no other name in it. */
export type Aliases = Map<string, string>;

const SAFE_KEY = /^[A-Za-z0-9_.-]{1,64}$/;
/** Leaves room for the number that tells clashing aliases apart. */
const BASE_LENGTH = 58;
const NAME_MAPS = [...BY_PROPERTY, "dependentRequired"];

/** The properties that this schema speaks of, without those of its subschemas. */
export function namesIn(schema: JsonSchema): string[] {
  const maps = NAME_MAPS.map((keyword) => asSchema(schema[keyword]));
  const lists = [schema.required, ...maps.flatMap(Object.values)].flatMap(asList);
  return [...maps.flatMap(Object.keys), ...lists.map(String)];
}

/** For each property whose name a provider would refuse, such as `$filter` or `ids[]`. */
export function aliasesOf(root: JsonSchema): Aliases {
  const all = subschemasOf(root);
  const taken = new Set(all.flatMap(namesIn));
  const aliases: Aliases = new Map();
  for (const key of all.flatMap((one) => Object.keys(asSchema(one.properties)))) {
    if (SAFE_KEY.test(key) || aliases.has(key)) continue;
    const base = key.replace(/[^A-Za-z0-9_.-]/g, "_").slice(0, BASE_LENGTH) || "_";
    let alias = base;
    for (let n = 2; taken.has(alias); n++) alias = `${base}_${n}`;
    taken.add(alias);
    aliases.set(key, alias);
  }
  return aliases;
}

/** `名前` becomes `__`, which would tell a model nothing. */
function titled(key: string, schema: unknown): unknown {
  const losesMeaning = key.length > BASE_LENGTH || /[^ -~]/.test(key);
  return losesMeaning && isJsonObject(schema) ? { title: key, ...schema } : schema;
}

function renameInReference(ref: string, aliases: Aliases): string {
  let keyword = "";
  const steps = ref.split("/").map((step) => {
    const alias = BY_PROPERTY.includes(keyword) ? aliases.get(readStep(step)) : undefined;
    keyword = SCHEMA_MAPS.includes(keyword) ? "" : step;
    return alias ?? step;
  });
  return steps.join("/");
}

export function withAliases(root: JsonSchema, aliases: Aliases): JsonSchema {
  if (aliases.size === 0) return root;
  const renameAll = (names: unknown[]): unknown[] =>
    names.map((name) => aliases.get(String(name)) ?? name);
  const renameMember = ([key, member]: [string, unknown]): [string, unknown] => {
    const value = Array.isArray(member) ? renameAll(member) : member;
    const alias = aliases.get(key);
    return alias ? [alias, titled(key, value)] : [key, value];
  };

  return mapSchemas(root, (schema) => {
    const renamed = { ...schema };
    for (const keyword of NAME_MAPS.filter((one) => one in schema)) {
      const members = Object.entries(asSchema(schema[keyword]));
      renamed[keyword] = Object.fromEntries(members.map(renameMember));
    }
    if (Array.isArray(schema.required)) renamed.required = renameAll(schema.required);
    if (typeof schema.$ref === "string") renamed.$ref = renameInReference(schema.$ref, aliases);
    if (namesIn(schema).some((name) => aliases.has(name))) delete renamed.propertyNames;
    return renamed;
  });
}
