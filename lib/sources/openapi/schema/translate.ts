import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { lookUp, withSplitOff } from "../spec/references";
import { flagAt, listAt, objectAt, type Spec, stringsAt } from "../spec/spec";
import { branchesMayOverlap, type InPlaceFacts, inPlaceFacts } from "./composition";
import { orNull, plainKeywords } from "./keywords";
import { appliesInPlace, mapSubschemas, relaxOneOf } from "./subschemas";

/** How many schemas of one inheritance loop are spelled out before it is cut. */
const MAX_LOOP_UNROLLING = 3;

/** A schema in 2020-12 whose `$ref`s still point into the spec. */
export interface Translated {
  schema: JsonObject;
  /** Whether it admits values that the spec's schema does not. */
  loosened: boolean;
}

export interface Translator {
  translate(raw: Json): Translated;
  definition(ref: string): Translated;
}

interface Place {
  /** The references entered since the last step into a property or an item. */
  entered: string[];
  /** The properties that a schema applying to the same value hides. */
  hidden: ReadonlySet<string>;
}

const NOTHING_HIDDEN: ReadonlySet<string> = new Set();

export function openTranslator(spec: Spec, direction: "request" | "response"): Translator {
  const hiddenBy = direction === "request" ? "readOnly" : "writeOnly";
  // MCP clients compile output schemas themselves, with the stricter Unicode syntax.
  const patternFlags = direction === "request" ? "" : "u";
  const definitions = new Map<string, Translated>();
  const facts = new WeakMap<JsonObject, InPlaceFacts>();

  function factsOf(raw: JsonObject): InPlaceFacts {
    const known = facts.get(raw) ?? inPlaceFacts(spec, raw, hiddenBy);
    facts.set(raw, known);
    return known;
  }

  function translate(root: Json, entered: string[]): Translated {
    let loosened = false;

    function convert(value: Json, place: Place): JsonObject {
      if (value === false) return { not: {} };
      const raw = withPrefixItems(withSplitOff(spec, objectAt(value)));
      const inherits = raw.$ref !== undefined || raw.allOf || raw.properties;
      const own = inherits ? factsOf(raw).hidden : NOTHING_HIDDEN;
      const hidden = own.size > 0 ? new Set([...place.hidden, ...own]) : place.hidden;

      let schema = plainKeywords(raw);
      const pattern = usablePattern(raw.pattern, patternFlags);
      if (pattern) schema.pattern = pattern;
      else if (raw.pattern) loosened = true;
      const subschemas = mapSubschemas(raw, (child, keyword, name = "") => {
        if (keyword === "properties" && hidden.has(name)) return undefined;
        if (keyword === "patternProperties" && usablePattern(name, patternFlags) !== name)
          return undefined;
        if (typeof child === "boolean") return child;
        return appliesInPlace(keyword)
          ? convert(child, { entered: place.entered, hidden })
          : convert(child, { entered: [], hidden: NOTHING_HIDDEN });
      });
      Object.assign(schema, subschemas);
      if (keyCount(raw.patternProperties) > keyCount(schema.patternProperties)) {
        delete schema.additionalProperties;
        loosened = true;
      }

      const required = new Set(stringsAt(raw.required));
      for (const name of hidden) if (required.delete(name)) loosened = true;
      if (required.size > 0) schema.required = [...required];
      if (isJsonObject(raw.dependentRequired)) {
        schema.dependentRequired = Object.fromEntries(
          Object.entries(raw.dependentRequired).map(([name, needs]) => [name, stringsAt(needs)]),
        );
      }
      if (raw.unevaluatedProperties === false) schema.unevaluatedProperties = false;
      if (typeof raw.$ref === "string") addReference(schema, raw.$ref, { ...place, hidden });
      if (branchesMayOverlap(spec, raw)) schema = relaxOneOf(schema);
      return flagAt(raw.nullable) || flagAt(raw["x-nullable"]) ? orNull(schema) : schema;
    }

    // A parent that lists its subtypes, each of which extends the parent, is a loop that a
    // validator would follow for ever. It is spelled out instead, and ends where it closes.
    function addReference(schema: JsonObject, ref: string, place: Place): void {
      const target = lookUp(spec, ref);
      const { reached } = factsOf(objectAt(target));
      if (!place.entered.some((outer) => outer === ref || reached.has(outer))) {
        schema.$ref = ref;
        return;
      }
      loosened = true;
      if (place.entered.includes(ref) || place.entered.length >= MAX_LOOP_UNROLLING) return;
      const unrolled = convert(target, { ...place, entered: [...place.entered, ref] });
      schema.allOf = [unrolled, ...listAt(schema.allOf)];
    }

    const schema = convert(root, { entered, hidden: NOTHING_HIDDEN });
    return { schema, loosened };
  }

  return {
    translate: (raw) => translate(raw, []),
    definition(ref) {
      const known = definitions.get(ref) ?? translate(lookUp(spec, ref), [ref]);
      definitions.set(ref, known);
      return known;
    },
  };
}

/** Older drafts write a tuple as a list under `items`. */
function withPrefixItems(raw: JsonObject): JsonObject {
  if (!Array.isArray(raw.items)) return raw;
  const { items, additionalItems = true, ...rest } = raw;
  return { ...rest, prefixItems: items, items: additionalItems };
}

function keyCount(value: Json | undefined): number {
  return Object.keys(objectAt(value)).length;
}

/**
 * The pattern, if JavaScript reads it under `flags`. One in another dialect, or written between
 * slashes so that nothing could match, is left for the API to enforce.
 */
function usablePattern(pattern: Json | undefined, flags: string): string | undefined {
  if (typeof pattern !== "string" || /^\/\^.*\/[a-z]*$|\p{Cs}/su.test(pattern)) return undefined;
  try {
    new RegExp(pattern, flags);
    return pattern.replaceAll("\0", "\\x00");
  } catch {
    return undefined;
  }
}
