import { isContainer, type Json, type JsonObject } from "@/lib/platform/json";
import { isReference, memberOf, pointerKeys } from "../spec/references";

export type Reference = JsonObject & { $ref: string };

/** Under these, and under extensions, a `$ref` is only data. */
const DATA = new Set(["example", "examples", "default", "const"]);
const INTO_DATA = /^#.*\/(x-|example)/;
/** Under these, keys are names that an author chose, so "example" or "x-id" is no keyword. */
const NAME_MAPS = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "$defs", "definitions", "schemas"],
  ...["parameters", "headers", "responses", "requestBodies", "mediaTypes", "pathItems"],
  ...["securitySchemes", "securityDefinitions"],
]);

/** The objects of a file whose `$ref` may have to be followed or rewritten. */
export function findReferences(file: Json, isMain: boolean): Set<Reference> {
  const found = new Set<Reference>();

  // A large spec has a hundred thousand references to itself, which need nothing done.
  const matters = ({ $ref }: Reference): boolean =>
    !isMain || !$ref.startsWith("#/") || INTO_DATA.test($ref);

  function visit(value: Json | undefined, holdsNames: boolean): void {
    if (!isContainer(value)) return;
    if (isReference(value) && matters(value)) found.add(value);
    for (const key in value) {
      const child = (value as JsonObject)[key];
      if (typeof child !== "object") continue;
      if (holdsNames) visit(child, false);
      else if (!isData(key, child)) visit(child, NAME_MAPS.has(key));
    }
  }

  // Another file may be a map of names, or any object that has such maps in it.
  visit(file, false);
  if (!isMain) visit(file, true);
  // What a reference points to counts, even if it is kept under an extension.
  const entered = new Set<string>();
  for (const { $ref } of found) {
    if (!INTO_DATA.test($ref) || entered.has($ref)) continue;
    entered.add($ref);
    visit(pointerKeys($ref).reduce<Json | undefined>(memberOf, file), false);
  }
  return found;
}

function isData(key: string, value: Json | undefined): boolean {
  return DATA.has(key) || key.startsWith("x-") || (key === "enum" && Array.isArray(value));
}
