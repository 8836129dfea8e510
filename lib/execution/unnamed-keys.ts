// A key that the schema does not name is mostly a model's slip, which a backend ignores in silence.
import {
  isContainer,
  isJsonObject,
  type Json,
  type JsonObject,
  pointerTo,
} from "@/lib/platform/json";
import { MAX_SCHEMA_STEPS } from "@/lib/platform/json-schema";
import { folded, nearestOf } from "@/lib/platform/reading/did-you-mean";
import {
  isNamedAt,
  type NamedProperty,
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
  if (schemasOfProperty({ patternProperties: patternProperties ?? {} }, key).length > 0)
    return true;
  const others = additionalProperties ?? unevaluatedProperties ?? false;
  return isStrict ? isJsonObject(others) && Object.keys(others).length > 0 : others !== false;
}

/** An object for which the schema names nothing is free-form, unless it is the arguments themselves. */
function namesItsKeys(place: Place, isRoot: boolean, isStrict: boolean): boolean {
  if (isRoot && (isStrict || place.some(({ properties }) => properties))) return true;
  return place.some((one) => one.additionalProperties === false) || namesAt(place).length > 0;
}

/** The first few, at any depth. Undefined if there is too much to look through. */
export function unnamedKeys(
  root: JsonObject,
  args: JsonObject,
  isStrict: boolean,
): UnnamedKey[] | undefined {
  const found: UnnamedKey[] = [];
  function visit(value: JsonObject | Json[], place: Place, path: string): void {
    if (place.length === 0) return;
    if (Array.isArray(value)) {
      value.forEach((item, at) => {
        if (!isContainer(item)) return;
        const schemas = place.flatMap((schema) => schemasOfItem(schema, at));
        visit(item, placeOf(root, schemas), pointerTo(path, at));
      });
      return;
    }
    for (const [key, member] of Object.entries(value)) {
      if (found.length === ENOUGH) return;
      spend(place.length);
      const isKnown =
        isNamedAt(place, key) || place.some((schema) => takesAsData(schema, key, isStrict));
      if (isKnown) {
        if (isContainer(member))
          visit(member, placeOfProperty(root, place, key), pointerTo(path, key));
      } else if (namesItsKeys(place, path === "", isStrict)) {
        found.push({ path, key, holder: value, place });
      }
    }
  }
  const outcome = withinSteps(MAX_SCHEMA_STEPS, () => visit(args, placeOf(root, [root]), ""));
  return outcome === OVERRUN ? undefined : found;
}

function wordsOf(name: string): string[] {
  return name.split(/[\W_]+|(?<=[a-z])(?=[A-Z])/).map((word) => word.toLowerCase());
}

/**
 * What was probably meant, as the end of a sentence. `named` are the properties that the model can
 * see, and `withheld` the paths that it cannot.
 */
export function hintFor(
  { path, key, holder, place }: UnnamedKey,
  named: NamedProperty[],
  withheld: string[],
): string | undefined {
  const free = namesAt(place).filter(
    (name) => !Object.hasOwn(holder, name) && !withheld.includes(pointerTo(path, name)),
  );
  const meant = (name?: string): string | undefined =>
    name && `did you mean ${pointerTo(path, name)}?`;
  const respelled = meant(nearestOf(key, free, 0));
  if (respelled) return respelled;

  const homes = named.filter(({ name }) => folded(name) === folded(key));
  const home = homes.find(({ pointer }) => pointer.startsWith(`${path}/`)) ?? homes[0];
  if (home && home.pointer !== pointerTo(path, home.name)) return `it belongs at ${home.pointer}`;

  const inner = isJsonObject(holder[key]) ? Object.keys(holder[key]) : [];
  if (inner.length > 0 && inner.every((name) => free.includes(name))) {
    return `its keys belong ${path ? `directly in ${path}` : "at the top level"}`;
  }
  const holdsWords = (a: string, b: string): boolean =>
    wordsOf(b).every((word) => wordsOf(a).includes(word));
  return meant(
    nearestOf(key, free, Math.min(Math.floor(key.length / 4), 3)) ??
      free.find((name) => holdsWords(key, name) || holdsWords(name, key)),
  );
}
