// What a JSON Schema says of each place in a value, whichever of its alternatives holds.
import { resolve } from "@/lib/client/subschemas";
import { isJsonObject, type Json, type JsonObject, pointerTo } from "./json";
import { linearMatcher } from "./patterns";
import { spend } from "./steps";

/** Every schema that may apply at one place. */
export type Place = JsonObject[];

/** The keywords whose schemas apply to the same value as the one that holds them. */
export const IN_PLACE = ["allOf", "anyOf", "oneOf", "then", "else"];

const NONE: Json[] = [];
const PATTERN_STEPS = 10;
const MAX_LISTED = 500;
const MAX_LISTED_DEPTH = 5;

export function listOf(value: Json | undefined): Json[] {
  return value === undefined ? NONE : Array.isArray(value) ? value : [value];
}

export function schemasOfItem(
  { prefixItems, items, additionalItems }: JsonObject,
  at: number,
): Json[] {
  if (Array.isArray(items)) return listOf(items[at] ?? additionalItems);
  return listOf(listOf(prefixItems)[at] ?? items);
}

export function schemasOfProperty(schema: JsonObject, key: string): Json[] {
  const { properties, patternProperties } = schema;
  const named =
    isJsonObject(properties) && Object.hasOwn(properties, key) ? [...listOf(properties[key])] : [];
  if (isJsonObject(patternProperties)) {
    for (const [pattern, inner] of Object.entries(patternProperties)) {
      const matcher = linearMatcher(pattern, "javascript");
      spend(PATTERN_STEPS);
      // Of a pattern that may be slow to try, assume that it admits anything.
      if (!matcher || matcher.test(key)) named.push(matcher ? inner : true);
    }
  }
  return named.length > 0 ? named : listOf(schema.additionalProperties);
}

export function placeOf(root: JsonObject, schemas: Json[]): Place {
  const place = new Set(schemas.filter(isJsonObject));
  for (const schema of place) {
    spend(IN_PLACE.length);
    const { $ref, dependentSchemas } = schema;
    const others = [
      typeof $ref === "string" ? resolve(root, $ref) : undefined,
      ...IN_PLACE.flatMap((keyword) => listOf(schema[keyword])),
      ...(isJsonObject(dependentSchemas) ? Object.values(dependentSchemas) : []),
    ];
    for (const other of others) if (isJsonObject(other)) place.add(other);
  }
  return [...place];
}

export function namesAt(place: Place): string[] {
  const names = place.flatMap(({ properties }) =>
    isJsonObject(properties) ? Object.keys(properties) : [],
  );
  return [...new Set(names)];
}

export function isNamedAt(place: Place, key: string): boolean {
  return place.some(({ properties }) => isJsonObject(properties) && Object.hasOwn(properties, key));
}

export function isRequiredAt(place: Place, key: string): boolean {
  return place.some(({ required }) => listOf(required).includes(key));
}

export function placeOfProperty(root: JsonObject, place: Place, key: string): Place {
  return placeOf(
    root,
    place.flatMap((schema) => schemasOfProperty(schema, key)),
  );
}

/** The place of the object that holds the last of these keys. */
export function placeAround(root: JsonObject, keys: string[]): Place {
  return keys
    .slice(0, -1)
    .reduce((place, key) => placeOfProperty(root, place, key), placeOf(root, [root]));
}

export interface NamedProperty {
  pointer: string;
  name: string;
  required: boolean;
}

/** The first of the properties that a schema names, outermost first. Lists are not entered. */
export function namedProperties(root: JsonObject): NamedProperty[] {
  const named: NamedProperty[] = [];
  const objects = [{ path: "", depth: 1, place: placeOf(root, [root]) }];
  for (const { path, depth, place } of objects) {
    for (const name of namesAt(place).slice(0, MAX_LISTED - named.length)) {
      const pointer = pointerTo(path, name);
      named.push({ pointer, name, required: isRequiredAt(place, name) });
      if (depth === MAX_LISTED_DEPTH) continue;
      objects.push({ path: pointer, depth: depth + 1, place: placeOfProperty(root, place, name) });
    }
  }
  return named;
}
