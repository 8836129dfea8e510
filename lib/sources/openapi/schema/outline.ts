import type { Json, JsonObject } from "@/lib/platform/json";
import { objectAt, stringsAt } from "../spec/spec";
import { sizeOf } from "./size";
import { mapSubschemas, withoutSubschemas } from "./subschemas";
import type { Translated, Translator } from "./translate";

/** A schema with the definitions it reaches, by their `$ref` in the spec. */
export interface Outline extends Translated {
  definitions: Map<string, { schema: JsonObject; uses: number }>;
  /** Whether optional properties were left out. */
  cut: boolean;
}

/**
 * Gathers a schema and its definitions down to `maxDepth` levels of optional properties, or nothing
 * if that takes over `maxSize` characters. Required properties cost no depth, so a model always
 * sees what it must send; an object that loses properties admits any.
 */
export function outline(
  translator: Translator,
  root: Translated,
  { maxDepth, maxSize }: { maxDepth: number; maxSize: number },
): Outline | undefined {
  const referencesByDepth: string[][] = [];
  let cut = false;

  function copy(value: Json, depth: number): Json {
    if (typeof value === "boolean") return value;
    const schema = objectAt(value);
    if (typeof schema.$ref === "string") {
      referencesByDepth[depth] ??= [];
      referencesByDepth[depth].push(schema.$ref);
    }
    const required = stringsAt(schema.required);
    let opened = false;
    const subschemas = mapSubschemas(schema, (child, keyword, name = "") => {
      if (keyword !== "properties" || required.includes(name)) {
        return copy(child, depth);
      }
      if (depth < maxDepth) return copy(child, depth + 1);
      opened = true;
      return undefined;
    });
    cut ||= opened;
    return {
      ...withoutSubschemas(schema),
      ...subschemas,
      ...(opened ? { additionalProperties: true } : {}),
    };
  }

  const schema = objectAt(copy(root.schema, 0));
  const definitions: Outline["definitions"] = new Map();
  let { loosened } = root;
  let size = sizeOf(schema);
  // Shallow uses come first, so each definition keeps the detail that its shallowest use deserves.
  for (const [depth, references] of referencesByDepth.entries()) {
    for (const ref of references ?? []) {
      if (size > maxSize) return undefined;
      const known = definitions.get(ref);
      if (known) {
        known.uses++;
        continue;
      }
      const definition = translator.definition(ref);
      const copied = objectAt(copy(definition.schema, depth));
      definitions.set(ref, { schema: copied, uses: 1 });
      loosened ||= definition.loosened;
      size += sizeOf(copied);
    }
  }
  return size > maxSize ? undefined : { schema, definitions, cut, loosened: loosened || cut };
}
