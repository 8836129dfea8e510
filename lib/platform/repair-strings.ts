import { resolve } from "@/lib/client/subschemas";
import {
  isContainer,
  isJsonNumber,
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  pointerTo,
} from "./json";
import { linearMatcher } from "./patterns";
import { checkValue, MAX_DEPTH } from "./reading/check-value";

/** `paths` are JSON Pointers to what was changed. */
export interface Repaired<Value> {
  value: Value;
  paths: string[];
}

/** How near a value comes to a schema. Among alternatives, only the nearest have a say. */
const FIT = { wrongType: 0, wrongMember: 1, possible: 2 } as const;

/** `places` hold a string that spells a value, where this schema admits no string. */
interface Finding {
  fit: number;
  places: string[];
}

const NOTHING: Finding = { fit: FIT.possible, places: [] };
/** JSON text inside JSON text, this many times over. */
const MAX_LAYERS = 4;

function spelledBy(text: string, path: string): Json | undefined {
  if (!/^\s*([-\d[{]|true|false)/.test(text)) return undefined;
  try {
    const value = parseJson(text) as Json;
    checkValue(value, MAX_DEPTH - path.split("/").length);
    return value;
  } catch {
    return undefined;
  }
}

function allOf(findings: Finding[]): Finding {
  return {
    fit: findings.reduce<number>((least, { fit }) => Math.min(least, fit), FIT.possible),
    places: [...new Set(findings.flatMap(({ places }) => places))],
  };
}

function anyOf(findings: Finding[]): Finding {
  const best = Math.max(...findings.map(({ fit }) => fit));
  const [first = NOTHING, ...others] = findings.filter(({ fit }) => fit === best);
  const sets = others.map(({ places }) => new Set(places));
  return { ...first, places: first.places.filter((place) => sets.every((set) => set.has(place))) };
}

function typesOf(value: Json): string[] {
  if (value === null) return ["null"];
  if (isJsonNumber(value)) return ["number", "integer"];
  return [Array.isArray(value) ? "array" : typeof value];
}

function listOf(value: Json | undefined): Json[] {
  return value === undefined ? [] : Array.isArray(value) ? value : [value];
}

/** By `type`, `enum` and `const` alone. */
function findOwn(schema: JsonObject, value: Json, path: string): Finding {
  const { type, const: only } = schema;
  const choices = only === undefined ? schema.enum : [only];
  const types = typesOf(value);
  const isAlike = (choice: Json): boolean => typesOf(choice)[0] === types[0];
  const admitted =
    (type === undefined || types.some((one) => listOf(type).includes(one))) &&
    (!Array.isArray(choices) || choices.some(isAlike));
  if (typeof value === "string" && spelledBy(value, path) !== undefined) {
    return admitted ? NOTHING : { fit: FIT.possible, places: [path] };
  }
  if (!admitted) return { fit: FIT.wrongType, places: [] };
  // This is what tells the branches of a tagged union apart.
  const unlisted = Array.isArray(choices) && typeof value === "string" && !choices.includes(value);
  const lacking =
    isJsonObject(value) && listOf(schema.required).some((key) => !Object.hasOwn(value, `${key}`));
  return unlisted || lacking ? { fit: FIT.wrongMember, places: [] } : NOTHING;
}

function schemasOfItem({ prefixItems, items, additionalItems }: JsonObject, at: number): Json[] {
  const [head, rest] = Array.isArray(items) ? [items, additionalItems] : [prefixItems, items];
  return listOf(listOf(head)[at] ?? rest);
}

function schemasOfProperty(schema: JsonObject, key: string): Json[] {
  const { properties, patternProperties } = schema;
  const patterns = isJsonObject(patternProperties) ? patternProperties : {};
  const matching = Object.entries(patterns).flatMap(([pattern, inner]) => {
    const matcher = linearMatcher(pattern, "javascript");
    // Of a pattern that may be slow to try, assume that it admits anything.
    return matcher ? (matcher.test(key) ? [inner] : []) : [true];
  });
  const declared =
    isJsonObject(properties) && Object.hasOwn(properties, key) ? properties[key] : [];
  const named = [...listOf(declared), ...matching];
  return named.length > 0 ? named : listOf(schema.additionalProperties);
}

function placesToRepair(root: JsonObject, whole: Json): string[] {
  // Without this, alternatives that refer to themselves take exponential time, or never end.
  const referred = new Map<string, Finding>();

  function findReferred(reference: string, value: Json, path: string): Finding {
    // A reference that leads nowhere admits everything.
    const key = `${reference} ${path}`;
    if (!referred.has(key)) {
      referred.set(key, NOTHING);
      referred.set(key, find(resolve(root, reference) as Json | undefined, value, path));
    }
    return referred.get(key) ?? NOTHING;
  }

  function findInMembers(schema: JsonObject, value: Json, path: string): Finding {
    if (!isContainer(value)) return NOTHING;
    const { fit, places } = allOf(
      Object.entries(value).flatMap(([key, member]) =>
        (Array.isArray(value) ? schemasOfItem(schema, +key) : schemasOfProperty(schema, key)).map(
          (inner) => find(inner, member, pointerTo(path, key)),
        ),
      ),
    );
    return { fit: Math.max(fit, FIT.wrongMember), places };
  }

  function find(schema: Json | undefined, value: Json, path: string): Finding {
    if (schema === false) return { fit: FIT.wrongType, places: [] };
    if (!isJsonObject(schema)) return NOTHING;
    const here = (inner: Json | undefined): Finding => find(inner, value, path);
    const findings = [findOwn(schema, value, path), findInMembers(schema, value, path)];
    if (typeof schema.$ref === "string") findings.push(findReferred(schema.$ref, value, path));
    findings.push(...listOf(schema.allOf).map(here));
    for (const branches of [schema.anyOf, schema.oneOf]) {
      if (branches) findings.push(anyOf(listOf(branches).map(here)));
    }
    if (schema.if !== undefined) {
      const mayHold = here(schema.if).fit === FIT.possible;
      findings.push(anyOf([here(schema.else), ...(mayHold ? [here(schema.then)] : [])]));
    }
    return allOf(findings);
  }

  return find(root, whole, "").places;
}

function withSpelled(value: Json, path: string, places: Set<string>): Json {
  if (typeof value === "string")
    return places.has(path) ? (spelledBy(value, path) ?? value) : value;
  if (!isContainer(value)) return value;
  const members = Object.entries(value).map(
    ([key, member]) => [key, withSpelled(member, pointerTo(path, key), places)] as const,
  );
  return Array.isArray(value) ? members.map(([, item]) => item) : Object.fromEntries(members);
}

/**
 * Turns each string into the number, boolean, object or array that it spells as JSON, where the
 * schema admits no string in that place.
 */
export function repairStrings(schema: JsonObject, sent: JsonObject): Repaired<JsonObject> {
  let value = sent;
  let paths: string[] = [];
  for (let layer = 0; layer < MAX_LAYERS; layer++) {
    const places = placesToRepair(schema, value);
    if (places.length === 0) break;
    value = withSpelled(value, "", new Set(places)) as JsonObject;
    paths = paths.concat(places);
  }
  return { value, paths };
}
