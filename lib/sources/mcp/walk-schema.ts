import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";

export interface Subschema {
  schema: JsonObject;
  /** The names that lead to it, if every step is through `properties`. */
  path: string[] | undefined;
}

// Of every draft. The first hold a schema or a list of them, the second schemas by name.
const UNNAMED = new Set([
  ...["allOf", "anyOf", "oneOf", "not", "if", "then", "else"],
  ...["items", "prefixItems", "additionalItems", "unevaluatedItems", "contains"],
  ...["additionalProperties", "unevaluatedProperties", "propertyNames"],
]);
const NAMED = new Set([
  ...["properties", "patternProperties", "dependentSchemas", "dependencies"],
  ...["$defs", "definitions"],
]);

/** A schema and all those within it, parents first. Data, such as a `default`, is not entered. */
export function walkSchema(root: JsonObject): Subschema[] {
  const found: Subschema[] = [{ schema: root, path: [] }];
  const add = (schema: Json, path?: string[]): void => {
    if (isJsonObject(schema)) found.push({ schema, path });
  };
  for (const { schema, path } of found) {
    for (const [keyword, value] of Object.entries(schema)) {
      if (UNNAMED.has(keyword)) for (const one of [value].flat()) add(one);
      if (!NAMED.has(keyword) || !isJsonObject(value)) continue;
      for (const [name, one] of Object.entries(value)) {
        add(one, path && keyword === "properties" ? [...path, name] : undefined);
      }
    }
  }
  return found;
}
