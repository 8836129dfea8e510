import { mapSchemas, readStep, resolve, subschemasOf } from "@/lib/client/subschemas";
import { isJsonObject, type Json, type JsonObject } from "./json";
import { IN_PLACE, listOf } from "./schema-places";

const SECTIONS = ["$defs", "definitions"];

function referencesIn(schema: JsonObject): string[] {
  return subschemasOf(schema).flatMap(({ $ref }) => (typeof $ref === "string" ? $ref : []));
}

/** A property may be described by pointing at another, which is perhaps about to go. */
function withSharedPartsDefined(root: JsonObject): JsonObject {
  const shared = [...new Set(referencesIn(root))].filter(
    (ref) => ref.startsWith("#/properties/") && resolve(root, ref) !== undefined,
  );
  if (shared.length === 0) return root;
  const nameOf = (ref: unknown): string => `toolcrib.${shared.indexOf(String(ref)) + 1}`;
  const moved = mapSchemas(root, (one) =>
    shared.includes(String(one.$ref)) ? { ...one, $ref: `#/$defs/${nameOf(one.$ref)}` } : one,
  ) as JsonObject;
  const defined = Object.fromEntries(shared.map((ref) => [nameOf(ref), resolve(moved, ref)]));
  return { ...moved, $defs: { ...(moved.$defs as JsonObject), ...(defined as JsonObject) } };
}

/** Others may refer to the same definition, so it is copied in before it is changed. */
function inlined({ $ref, ...beside }: JsonObject, target: JsonObject): JsonObject {
  const clashes = Object.keys(beside).some((key) => key !== "description" && key in target);
  return clashes
    ? { ...beside, allOf: [...listOf(beside.allOf), target] }
    : { ...target, ...beside };
}

function without(root: JsonObject, schema: Json, keys: string[], entered: Json[] = []): Json {
  if (!isJsonObject(schema)) return schema;
  const target = typeof schema.$ref === "string" && resolve(root, schema.$ref);
  if (isJsonObject(target) && !entered.includes(target)) {
    return without(root, inlined(schema, target), keys, [...entered, target]);
  }
  const [key = "", ...deeper] = keys;
  const { oneOf, ...copy } = schema;
  // The property may have been all that told the alternatives apart.
  if (oneOf) copy[copy.anyOf ? "oneOf" : "anyOf"] = oneOf;
  for (const keyword of IN_PLACE) {
    const held = copy[keyword];
    const change = (one: Json): Json => without(root, one, keys, entered);
    if (held !== undefined) copy[keyword] = Array.isArray(held) ? held.map(change) : change(held);
  }
  if (isJsonObject(copy.properties)) {
    const entries = Object.entries(copy.properties).flatMap(([name, one]) => {
      if (name !== key) return [[name, one]];
      return deeper.length > 0 ? [[name, without(root, one, deeper)]] : [];
    });
    copy.properties = Object.fromEntries(entries);
  }
  if (deeper.length === 0 && Array.isArray(copy.required)) {
    copy.required = copy.required.filter((name) => name !== key);
    if (copy.required.length === 0) delete copy.required;
  }
  return copy;
}

function withoutUnusedDefinitions(root: JsonObject): JsonObject {
  const pruned = Object.fromEntries(
    Object.entries(root).filter(([key]) => !SECTIONS.includes(key)),
  );
  const references = new Set(referencesIn(pruned));
  for (const reference of references) {
    // An anchor or an id could name any of them.
    if (!/^#(?:\/|$)/.test(reference)) return root;
    const [, section = "", step = ""] = reference.split("/");
    const used = SECTIONS.includes(section) && (resolve(root, `#/${section}/${step}`) as Json);
    if (!SECTIONS.includes(section) || used === undefined) continue;
    pruned[section] = { ...(pruned[section] as JsonObject), [readStep(step)]: used };
    if (isJsonObject(used)) for (const inner of referencesIn(used)) references.add(inner);
  }
  return pruned;
}

/** The schema less the properties at these paths, in each of its alternatives. */
export function withoutProperties(schema: JsonObject, paths: string[][]): JsonObject {
  if (paths.length === 0) return schema;
  const root = withSharedPartsDefined(schema);
  const left = paths.reduce<Json>((edited, keys) => without(root, edited, keys), root);
  return withoutUnusedDefinitions(left as JsonObject);
}
