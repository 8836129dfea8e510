import type { JsonObject } from "@/lib/platform/json";
import { lookUp, withSplitOff } from "../spec/references";
import { flagAt, listAt, objectAt, type Spec, stringsAt } from "../spec/spec";
import { appliesInPlace, mapSubschemas } from "./subschemas";

export interface InPlaceFacts {
  /** The references that apply to the same value, however indirectly. */
  reached: Set<string>;
  /** The hidden properties of the schema and of those it extends. */
  hidden: Set<string>;
}

export function inPlaceFacts(spec: Spec, raw: JsonObject, hiddenBy: string): InPlaceFacts {
  const reached = new Set<string>();
  for (const schema of closure(spec, raw, appliesInPlace)) {
    if (typeof schema.$ref === "string") reached.add(schema.$ref);
  }
  const hidden = new Set<string>();
  for (const schema of withParents(spec, raw)) {
    for (const [name, property] of Object.entries(
      objectAt(withSplitOff(spec, schema).properties),
    )) {
      if (withParents(spec, objectAt(property)).some((part) => flagAt(part[hiddenBy])))
        hidden.add(name);
    }
  }
  return { reached, hidden };
}

/**
 * Whether a value meant for one branch of a `oneOf` may match another too, and so be refused: where
 * only a discriminator or a format tells them apart, or one object requires no more than another.
 */
export function branchesMayOverlap(spec: Spec, raw: JsonObject): boolean {
  const branches = listAt(raw.oneOf).map((branch) => withParents(spec, objectAt(branch)));
  if (raw.discriminator !== undefined || branches.flat().some((part) => part.format)) return true;
  const required = branches
    .filter((parts) => parts.some((part) => part.properties || part.type === "object"))
    .map((parts) => parts.flatMap((part) => stringsAt(part.required)));
  return required.some((names) =>
    required.some((others) => others !== names && names.every((name) => others.includes(name))),
  );
}

/** A schema and those it extends. */
function withParents(spec: Spec, schema: JsonObject): JsonObject[] {
  return closure(spec, schema, (keyword) => keyword === "allOf");
}

/** A schema and all that it leads to by `$ref` and by the keywords that `follows` picks. */
function closure(
  spec: Spec,
  start: JsonObject,
  follows: (keyword: string) => boolean,
): JsonObject[] {
  const found = new Set([start]);
  for (const schema of found) {
    if (typeof schema.$ref === "string") found.add(objectAt(lookUp(spec, schema.$ref)));
    mapSubschemas(schema, (child, keyword) => {
      if (follows(keyword)) found.add(objectAt(child));
      return undefined;
    });
  }
  return [...found];
}
