import { canonicalJson, isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { type Binding, type ToolDefinition, withoutOverlay } from "./definition";

const WORDING = new Set(["description", "title", "examples", "example", "$comment", "deprecated"]);
/** Keywords whose keys are names, so that a property called "description" is not wording. */
const NAMED = new Set([
  "properties",
  "patternProperties",
  "dependentSchemas",
  "$defs",
  "definitions",
]);
/** Keywords whose values are data rather than schemas. */
const LITERAL = new Set(["const", "default", "dependentRequired"]);
/** Keywords whose order means nothing. */
const UNORDERED = new Set(["required", "enum", "type"]);

function equal(a: Json | undefined, b: Json | undefined): boolean {
  return a === undefined || b === undefined ? a === b : canonicalJson(a) === canonicalJson(b);
}

function asSet(value: Json | undefined): string[] {
  return [value ?? []].flat().map(canonicalJson).sort();
}

function keywordFits(
  keyword: string,
  before: Json | undefined,
  after: Json | undefined,
  mayGrow: boolean,
): boolean {
  if (WORDING.has(keyword)) return true;
  if (LITERAL.has(keyword)) return equal(before, after);
  if (UNORDERED.has(keyword)) return equal(asSet(before), asSet(after));
  if (!NAMED.has(keyword)) return schemaFits(before, after, mayGrow && keyword !== "not");
  const old: JsonObject = isJsonObject(before) ? before : {};
  const now: JsonObject = isJsonObject(after) ? after : {};
  // `required` is compared on its own, so a name that is only added here is optional.
  const names = Object.keys(mayGrow && keyword !== "patternProperties" ? old : { ...old, ...now });
  return names.every((name) => schemaFits(old[name], now[name], mayGrow));
}

function schemaFits(before: Json | undefined, after: Json | undefined, mayGrow: boolean): boolean {
  if (Array.isArray(before) && Array.isArray(after)) {
    return (
      before.length === after.length &&
      before.every((item, index) => schemaFits(item, after[index], mayGrow))
    );
  }
  if (!isJsonObject(before) || !isJsonObject(after)) return equal(before, after);
  return Object.keys({ ...before, ...after }).every((keyword) =>
    keywordFits(keyword, before[keyword], after[keyword], mayGrow),
  );
}

/** The list of a body's untyped fields follows from its schema, which is compared on its own. */
function withoutUntyped(placement: Json | undefined): Json | undefined {
  if (!isJsonObject(placement)) return placement;
  const { untyped: _, ...rest } = placement;
  return rest;
}

/** A version that names no media type to accept takes any, so it runs on when one is named. */
function bindingFits(before: Binding, after: Binding): boolean {
  return (
    before.type === after.type &&
    before.url === after.url &&
    before.operation === after.operation &&
    (before.accept === undefined || before.accept === after.accept) &&
    Object.entries(before.arguments ?? {}).every(([name, placement]) =>
      equal(withoutUntyped(placement), withoutUntyped(after.arguments?.[name])),
    )
  );
}

/** Whether the source has only reworded `older` or added optional arguments, so that it still runs. */
export function stillRuns(older: ToolDefinition, newer: ToolDefinition): boolean {
  const [before, after] = [withoutOverlay(older), withoutOverlay(newer)];
  return (
    before.sideEffect === after.sideEffect &&
    bindingFits(before.binding, after.binding) &&
    schemaFits(before.inputSchema, after.inputSchema, true) &&
    schemaFits(before.outputSchema, after.outputSchema, false)
  );
}
