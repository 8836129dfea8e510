import type { Json, JsonObject } from "@/lib/platform/json";
import { referenceName } from "../spec/references";
import { objectAt } from "../spec/spec";
import type { Outline } from "./outline";
import { sizeOf } from "./size";
import { CONDITIONS, mapSubschemas, relaxOneOf, withoutSubschemas } from "./subschemas";

const MAX_INLINED_DEPTH = 24;
/** A definition this short is repeated: a reference to it would save nothing. */
const SHORT_DEFINITION = 80;
const ANNOTATIONS = new Set(["description", "title", "default", "deprecated"]);

/**
 * Makes one self-contained schema of an outline. A definition used once stands where it is used;
 * shared and recursive ones go to `$defs`, under names that start with `prefix`.
 */
export function bundle({ schema, definitions, loosened }: Outline, prefix: string): JsonObject {
  const names = new Map<string, string>();
  const taken = new Set<string>();

  function nameOf(ref: string): string {
    const known = names.get(ref);
    if (known) return known;
    const stem = prefix + (referenceName(ref) || "schema").replace(/[^A-Za-z0-9.-]+/g, "_");
    let name = stem;
    for (let n = 2; taken.has(name); n++) name = `${stem}_${n}`;
    taken.add(name);
    names.set(ref, name);
    return name;
  }

  function write(value: Json, depth: number): Json {
    if (typeof value === "boolean") return value;
    const source = objectAt(value);
    const subschemas = mapSubschemas(source, (child, keyword) =>
      loosened && CONDITIONS.includes(keyword) ? undefined : write(child, depth + 1),
    );
    const { $ref, ...plain } = withoutSubschemas(source);
    // Once anything admits more than it should, "exactly one" could refuse a valid value.
    const own = loosened ? relaxOneOf({ ...plain, ...subschemas }) : { ...plain, ...subschemas };
    if (loosened) delete own.unevaluatedProperties;
    if (typeof $ref !== "string") return unwrap(own);

    const definition = definitions.get($ref);
    if (definition && depth < MAX_INLINED_DEPTH && onlyAnnotates(own) && fitsInPlace(definition)) {
      return { ...objectAt(write(definition.schema, depth + 1)), ...own };
    }
    return { ...own, $ref: `#/$defs/${nameOf($ref)}` };
  }

  const root = objectAt(write(schema, 0));
  const $defs: [string, Json][] = [];
  for (const [ref, name] of names) $defs.push([name, write(definitions.get(ref)?.schema ?? {}, 0)]);
  return $defs.length > 0 ? { ...root, $defs: Object.fromEntries($defs) } : root;
}

function fitsInPlace({ schema, uses }: { schema: JsonObject; uses: number }): boolean {
  if (uses === 1) return true;
  if (schema.properties) return false;
  return sizeOf(schema) <= SHORT_DEFINITION && !JSON.stringify(schema).includes('"$ref"');
}

/** An `allOf` of one is how OpenAPI 3.0 puts a description beside a `$ref`. */
function unwrap(schema: JsonObject): JsonObject {
  const { allOf, ...rest } = schema;
  const [only] = Array.isArray(allOf) && allOf.length === 1 ? allOf : [];
  return typeof only === "object" && onlyAnnotates(rest) ? { ...objectAt(only), ...rest } : schema;
}

function onlyAnnotates(schema: JsonObject): boolean {
  return Object.keys(schema).every((keyword) => ANNOTATIONS.has(keyword));
}
