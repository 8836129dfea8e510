// A key that the schema does not name is mostly a model's slip, which a backend ignores in silence.
import {
  isContainer,
  isJsonObject,
  type Json,
  type JsonObject,
  pointerTo,
} from "@/lib/platform/json";
import { MAX_SCHEMA_STEPS } from "@/lib/platform/json-schema";
import {
  isNamedAt,
  isRequiredAt,
  listOf,
  namesAt,
  type Place,
  placeOf,
  placeOfProperty,
  schemasOfItem,
  schemasOfProperty,
} from "@/lib/platform/schema-places";
import { OVERRUN, spend, withinSteps } from "@/lib/platform/steps";

export interface UnnamedKey {
  /** Of the object that holds it. */
  path: string;
  key: string;
  holder: JsonObject;
  place: Place;
}

const ENOUGH = 20;

/** A schema for any further key makes the object a map. Only `strict` overrules an open invitation. */
function takesAsData(schema: JsonObject, key: string, isStrict: boolean): boolean {
  const { patternProperties, additionalProperties, unevaluatedProperties } = schema;
  if (patternProperties && schemasOfProperty({ patternProperties }, key).length > 0) return true;
  const others = additionalProperties ?? unevaluatedProperties ?? false;
  return isStrict ? isJsonObject(others) && Object.keys(others).length > 0 : others !== false;
}

function isTuple({ prefixItems, items }: JsonObject): boolean {
  return prefixItems !== undefined || Array.isArray(items);
}

function isAnyObject(schema: Json): boolean {
  const {
    type,
    description: _,
    title: _title,
    additionalProperties = true,
    ...rest
  } = isJsonObject(schema) ? schema : ({} as JsonObject);
  return type === "object" && additionalProperties === true && Object.keys(rest).length === 0;
}

/** An object for which the schema names nothing is free-form, unless it is the arguments themselves. */
function namesItsKeys(place: Place, isRoot: boolean, isStrict: boolean): boolean {
  if (isRoot && (isStrict || place.some(({ properties }) => properties))) return true;
  const alternatives = place.flatMap(({ anyOf, oneOf }) => [...listOf(anyOf), ...listOf(oneOf)]);
  if (alternatives.some(isAnyObject)) return false;
  return place.some((one) => one.additionalProperties === false) || namesAt(place).length > 0;
}

/** The first few, at any depth. Undefined if there is too much to look through. */
export function unnamedKeys(
  root: JsonObject,
  args: JsonObject,
  isStrict: boolean,
): UnnamedKey[] | undefined {
  const found: UnnamedKey[] = [];
  const keys: (string | number)[] = [];
  // The items of a list mostly lead to the same few places.
  const known = new Map<Place, Map<string | number, Place>>();

  function enter(member: Json, key: string | number, place: Place): void {
    if (!isContainer(member)) return;
    const isAlike = typeof key === "number" && !place.some(isTuple);
    const places = known.get(place) ?? new Map<string | number, Place>();
    const inner =
      places.get(isAlike ? -1 : key) ??
      (typeof key === "string"
        ? placeOfProperty(root, place, key)
        : placeOf(
            root,
            place.flatMap((schema) => schemasOfItem(schema, key)),
          ));
    known.set(place, places.set(isAlike ? -1 : key, inner));
    keys.push(key);
    if (inner.length > 0) visit(member, inner);
    keys.pop();
  }

  function visit(value: JsonObject | Json[], place: Place): void {
    if (Array.isArray(value)) {
      for (let at = 0; at < value.length; at++) enter(value[at] as Json, at, place);
      return;
    }
    let isClosed: boolean | undefined;
    for (const key of Object.keys(value)) {
      if (found.length === ENOUGH) return;
      spend(place.length);
      const isKnown =
        isNamedAt(place, key) ||
        isRequiredAt(place, key) ||
        place.some((schema) => takesAsData(schema, key, isStrict));
      if (isKnown) {
        enter(value[key] as Json, key, place);
        continue;
      }
      isClosed ??= namesItsKeys(place, keys.length === 0, isStrict);
      if (isClosed)
        found.push({ path: keys.reduce<string>(pointerTo, ""), key, holder: value, place });
    }
  }
  const outcome = withinSteps(MAX_SCHEMA_STEPS, () => visit(args, placeOf(root, [root])));
  return outcome === OVERRUN ? undefined : found;
}
