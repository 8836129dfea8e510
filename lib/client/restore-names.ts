import { type Aliases, namesIn } from "./argument-aliases.ts";
import { ToolcribError } from "./errors.ts";
import { isJsonObject, stringifyJson } from "./json.ts";
import { isSameJson, pointerTo, spelledBy } from "./json-values.ts";
import { asList, asSchema, resolve } from "./subschemas.ts";
import type { Arguments, JsonSchema } from "./wire.js";

/** Stands for the target of a reference that is no pointer, under which any alias may be meant. */
const UNRESOLVED: JsonSchema = { type: ["object", "array"] };
Object.assign(UNRESOLVED, { items: UNRESOLVED, additionalProperties: UNRESOLVED });

/** The server refuses anything deeper. */
const MAX_DEPTH = 64;

/** These schemas, and every other that may describe the same value. */
function expand(root: JsonSchema, schemas: unknown[]): JsonSchema[] {
  const found = new Set(schemas.filter(isJsonObject));
  for (const one of found) {
    const ref = one.$ref ?? one.$dynamicRef;
    const more = [
      typeof ref === "string" && (resolve(root, ref) ?? UNRESOLVED),
      ...[one.allOf, one.anyOf, one.oneOf].flatMap(asList),
      ...[one.if, one.then, one.else, one.not],
      ...[one.dependentSchemas, one.dependencies].flatMap((map) => Object.values(asSchema(map))),
    ];
    for (const next of more.filter(isJsonObject)) found.add(next);
  }
  return [...found];
}

function schemasOfItem(schema: JsonSchema, at: number): unknown[] {
  const { prefixItems, items, additionalItems, unevaluatedItems, contains } = schema;
  const [head, rest] = Array.isArray(items) ? [items, additionalItems] : [prefixItems, items];
  return [asList(head)[at] ?? rest ?? unevaluatedItems, contains];
}

/** Every pattern counts as matching, since running someone else's could take any time. */
function schemasOfProperty(schema: JsonSchema, key: string): unknown[] {
  const properties = asSchema(schema.properties);
  if (Object.hasOwn(properties, key)) return [properties[key]];
  const others = schema.additionalProperties ?? schema.unevaluatedProperties;
  return [others, ...Object.values(asSchema(schema.patternProperties))];
}

/** Whether text in this place is an object or array that the server will read out of it. */
function wantsStructure(schemas: JsonSchema[]): boolean {
  const types = schemas.flatMap(({ type }) => type);
  return !types.includes("string") && (types.includes("object") || types.includes("array"));
}

function givenTwice(path: string, alias: string): ToolcribError {
  const reason = `is also given as ${alias}, with another value; give it once`;
  return new ToolcribError({
    code: "invalid_arguments",
    message: `The arguments cannot be used: ${path} ${reason}.`,
    stage: "select",
    retryable: false,
    details: { problems: [{ path, reason }] },
  });
}

/**
 * Gives each alias its real name back, but only where the schema names that property: a key of a
 * free-form object is data. Throws `invalid_arguments` if both spellings come with different values.
 */
export function restoreNames(root: JsonSchema, aliases: Aliases, args: Arguments): Arguments {
  if (aliases.size === 0) return args;
  const realNames = new Map([...aliases].map(([real, alias]) => [alias, real]));
  let renamed = 0;

  function realName(key: string, schemas: JsonSchema[]): string {
    const real = realNames.get(key);
    if (real === undefined) return key;
    if (!schemas.some((one) => one === UNRESOLVED || namesIn(one).includes(real))) return key;
    renamed++;
    return real;
  }

  function restore(value: unknown, given: unknown[], path: string, depth: number): unknown {
    const isText = typeof value === "string" && /^\s*[[{]/.test(value);
    if (!(isText || isJsonObject(value) || Array.isArray(value)) || depth > MAX_DEPTH) return value;
    const schemas = expand(root, given);
    if (schemas.length === 0) return value;

    if (isText) {
      const before = renamed;
      const held = wantsStructure(schemas) && restore(spelledBy(value), given, path, depth + 1);
      // Still as text, so that the server alone decides what is repaired, and traces it.
      return renamed === before ? value : stringifyJson(held);
    }
    if (Array.isArray(value)) {
      return value.map((item, at) => {
        if (typeof item !== "string" && typeof item !== "object") return item;
        const inner = schemas.flatMap((one) => schemasOfItem(one, at));
        return restore(item, inner, pointerTo(path, at), depth + 1);
      });
    }
    const members = new Map<string, unknown>();
    for (const [written, member] of Object.entries(value)) {
      const key = realName(written, schemas);
      const inner = schemas.flatMap((one) => schemasOfProperty(one, key));
      const restored = restore(member, inner, pointerTo(path, key), depth + 1);
      if (members.has(key) && !isSameJson(members.get(key), restored)) {
        throw givenTwice(pointerTo(path, key), aliases.get(key) ?? written);
      }
      members.set(key, restored);
    }
    return Object.fromEntries(members);
  }

  return restore(args, [root], "", 0) as Arguments;
}
