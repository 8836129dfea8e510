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
import { checkValue, MAX_DEPTH } from "./reading/check-value";
import { listOf, schemasOfItem, schemasOfProperty } from "./schema-places";
import { limitOf, OVERRUN, spend, withinSteps } from "./steps";

/** `paths` are JSON Pointers to what was changed. */
export interface Repaired<Value> {
  value: Value;
  paths: string[];
}

/** How near a value comes to a schema. Among alternatives, only the nearest have a say. */
const FIT = { wrongType: 0, wrongMember: 1, possible: 2 } as const;

/** Where strings spell a value and the schema admits none: here, or under these keys. */
type Places = true | Map<string | number, Places> | undefined;

interface Finding {
  fit: number;
  places?: Places;
}

const NOTHING: Finding = { fit: FIT.possible };
const WRONG_TYPE: Finding = { fit: FIT.wrongType };
const WRONG_MEMBER: Finding = { fit: FIT.wrongMember };
const HERE: Finding = { fit: FIT.possible, places: true };
/** JSON text inside JSON text, this many times over. */
const MAX_LAYERS = 4;

const MAX_STEPS = 20_000_000;
const STEPS = { schema: 4, place: 10, parse: 20, failedParse: 300 };
export const TOO_MUCH_TO_REPAIR = `takes more than ${limitOf(MAX_STEPS)} to repair; send numbers, booleans, objects and arrays without quotes around them`;

/** Most of what only begins like a number, such as a date, is told apart without an exception. */
const MAY_BE_JSON = /^\s*(?:[[{]|(?:-?\d+(?:\.\d+)?(?:[eE][+-]?\d+)?|true|false)\s*$)/;

/** `depth` counts the containers around the text. */
function spelledBy(text: string, depth: number): Json | undefined {
  spend(text.length >> 4);
  if (!MAY_BE_JSON.test(text)) return undefined;
  spend(STEPS.parse + text.length);
  try {
    const value = parseJson(text) as Json;
    checkValue(value, MAX_DEPTH - depth - 1);
    return value;
  } catch {
    spend(STEPS.failedParse);
    return undefined;
  }
}

function maySpell(value: Json): boolean {
  if (typeof value === "string") return MAY_BE_JSON.test(value);
  return isContainer(value) && (Array.isArray(value) ? value : Object.values(value)).some(maySpell);
}

function inEither(a: Places, b: Places): Places {
  if (a === b || typeof a !== "object" || typeof b !== "object") return a ?? b;
  spend((a.size + b.size) * STEPS.place);
  const merged = new Map(a);
  for (const [key, inner] of b) merged.set(key, inEither(a.get(key), inner));
  return merged;
}

function inBoth(a: Places, b: Places): Places {
  if (a === b || typeof a !== "object" || typeof b !== "object") return a && b;
  spend(a.size * STEPS.place);
  const shared = new Map<string | number, Places>();
  for (const [key, inner] of a) {
    const places = inBoth(inner, b.get(key));
    if (places) shared.set(key, places);
  }
  return shared.size > 0 ? shared : undefined;
}

function both(a: Finding, b: Finding): Finding {
  if (a === NOTHING || b === NOTHING) return a === NOTHING ? b : a;
  return { fit: Math.min(a.fit, b.fit), places: inEither(a.places, b.places) };
}

function either(a: Finding, b: Finding): Finding {
  if (a.fit !== b.fit) return a.fit > b.fit ? a : b;
  return a.places ? { fit: a.fit, places: inBoth(a.places, b.places) } : a;
}

function typeOf(value: Json): string {
  if (value === null) return "null";
  if (isJsonNumber(value)) return "number";
  return Array.isArray(value) ? "array" : typeof value;
}

/** By `type`, `enum` and `const` alone. */
function findOwn(schema: JsonObject, value: Json, depth: number): Finding {
  const { type, const: only } = schema;
  const choices = only === undefined ? schema.enum : [only];
  const required = listOf(schema.required);
  spend(required.length + (Array.isArray(choices) ? choices.length >> 2 : 0));
  const own = typeOf(value);
  const admitted =
    (type === undefined ||
      listOf(type).some((one) => (one === "integer" ? "number" : one) === own)) &&
    (!Array.isArray(choices) || choices.some((choice) => typeOf(choice) === own));
  if (typeof value === "string") {
    // This is what tells the branches of a tagged union apart.
    if (admitted && (!Array.isArray(choices) || choices.includes(value))) return NOTHING;
    if (spelledBy(value, depth) !== undefined) return admitted ? NOTHING : HERE;
    return admitted ? WRONG_MEMBER : WRONG_TYPE;
  }
  if (!admitted) return WRONG_TYPE;
  const lacking = isJsonObject(value) && required.some((key) => !Object.hasOwn(value, `${key}`));
  return lacking ? WRONG_MEMBER : NOTHING;
}

function placesToRepair(root: JsonObject, whole: Json): Places {
  // Without this, alternatives that refer to themselves take exponential time, or never end.
  const referred = new Map<string, { target?: Json; byDepth: Map<Json, Finding>[] }>();

  function findReferred(reference: string, value: Json, depth: number): Finding {
    // A reference that leads nowhere admits everything.
    const known = referred.get(reference) ?? {
      target: resolve(root, reference) as Json,
      byDepth: [],
    };
    referred.set(reference, known);
    known.byDepth[depth] ??= new Map();
    const findings = known.byDepth[depth];
    // Of a number, only that it is one matters.
    const key = isJsonNumber(value) ? 0 : value;
    if (!findings.has(key)) {
      spend(STEPS.place);
      findings.set(key, NOTHING);
      findings.set(key, find(known.target, value, depth));
    }
    return findings.get(key) ?? NOTHING;
  }

  function findInMembers(schema: JsonObject, value: Json, depth: number): Finding {
    if (!isContainer(value)) return NOTHING;
    let fit: number = FIT.possible;
    let places: Map<string | number, Places> | undefined;
    function look(key: string | number, member: Json, schemas: Json[]): void {
      let found = NOTHING;
      for (const inner of schemas) found = both(found, find(inner, member, depth + 1));
      if (found.fit < FIT.possible) fit = FIT.wrongMember;
      if (!found.places) return;
      spend(STEPS.place);
      places ??= new Map();
      places.set(key, found.places);
    }
    if (Array.isArray(value)) {
      spend(value.length);
      for (let at = 0; at < value.length; at++)
        look(at, value[at] as Json, schemasOfItem(schema, at));
    } else {
      const keys = Object.keys(value);
      spend(keys.length * STEPS.schema);
      for (const key of keys) look(key, value[key] as Json, schemasOfProperty(schema, key));
    }
    return places || fit < FIT.possible ? { fit, places } : NOTHING;
  }

  function find(schema: Json | undefined, value: Json, depth: number): Finding {
    if (schema === false) return WRONG_TYPE;
    if (!isJsonObject(schema)) return NOTHING;
    spend(STEPS.schema);
    let found = both(findOwn(schema, value, depth), findInMembers(schema, value, depth));
    if (typeof schema.$ref === "string")
      found = both(found, findReferred(schema.$ref, value, depth));
    for (const part of listOf(schema.allOf)) found = both(found, find(part, value, depth));
    if (schema.anyOf) found = both(found, findInAny(listOf(schema.anyOf), value, depth));
    if (schema.oneOf) found = both(found, findInAny(listOf(schema.oneOf), value, depth));
    if (schema.if === undefined) return found;
    const mayHold = find(schema.if, value, depth).fit === FIT.possible;
    return both(
      found,
      findInAny(mayHold ? [schema.else, schema.then] : [schema.else], value, depth),
    );
  }

  function findInAny(branches: (Json | undefined)[], value: Json, depth: number): Finding {
    const findings = branches.map((branch) => find(branch, value, depth));
    return findings.length > 0 ? findings.reduce(either) : NOTHING;
  }

  return find(root, whole, 0).places;
}

/** Copies only the containers on the way to a place, and adds each place to `paths`. */
function withSpelled(
  value: Json,
  places: Places,
  path: string,
  depth: number,
  paths: string[],
): Json {
  if (typeof places !== "object") {
    paths.push(path);
    return spelledBy(value as string, depth) ?? value;
  }
  const copy = (Array.isArray(value) ? [...value] : { ...(value as JsonObject) }) as JsonObject;
  for (const [key, inner] of places) {
    spend(STEPS.place);
    copy[key] = withSpelled(copy[key] as Json, inner, pointerTo(path, key), depth + 1, paths);
  }
  return copy;
}

/**
 * Turns each string into the number, boolean, object or array that it spells as JSON, where the
 * schema admits no string in that place. Nothing if that is `TOO_MUCH_TO_REPAIR`.
 */
export function repairStrings(
  schema: JsonObject,
  sent: JsonObject,
): Repaired<JsonObject> | undefined {
  const repaired = withinSteps(MAX_STEPS, () => {
    let value = sent;
    const paths: string[] = [];
    for (let layer = 0; layer < MAX_LAYERS && maySpell(value); layer++) {
      const places = placesToRepair(schema, value);
      if (!places) break;
      value = withSpelled(value, places, "", 0, paths) as JsonObject;
    }
    return { value, paths };
  });
  return repaired === OVERRUN ? undefined : repaired;
}
