import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";

export interface Parameter {
  name: string;
  description: string;
  /** The texts of its `enum`. */
  choices: string[];
  /** Required, at the top level, and no object: for an API, mostly the ids in its path. */
  isNeeded: boolean;
}

const MOST_PARAMETERS = 60;
const MOST_CHOICES = 30;
const DEEPEST_SCHEMA = 6;

function resolved(schema: Json, root: JsonObject): JsonObject {
  if (!isJsonObject(schema)) return {};
  if (typeof schema.$ref !== "string") return schema;
  const [, section = "", key = ""] = schema.$ref.split("/");
  const definitions = root[section];
  const target = isJsonObject(definitions) ? definitions[key] : undefined;
  return isJsonObject(target) ? { ...target, ...schema } : schema;
}

function parameterOf(name: string, schema: JsonObject, isRequired: boolean): Parameter {
  const choices = Array.isArray(schema.enum) ? schema.enum.slice(0, MOST_CHOICES) : [];
  return {
    name,
    description: typeof schema.description === "string" ? schema.description : "",
    choices: choices.filter((choice) => typeof choice === "string"),
    isNeeded: isRequired && name !== "body" && !schema.properties,
  };
}

/** Breadth first, so that a huge schema is known by its outermost parameters. */
export function parametersOf(root: JsonObject): Parameter[] {
  const parameters: Parameter[] = [];
  const required = Array.isArray(root.required) ? root.required : [];
  const seen = new Set<Json>();
  let level: Json[] = [root];
  for (let depth = 0; depth < DEEPEST_SCHEMA; depth++) {
    const next: Json[] = [];
    for (const node of level.filter(isJsonObject)) {
      if (seen.has(node)) continue;
      seen.add(node);
      const { properties, items, allOf, anyOf, oneOf } = resolved(node, root);
      for (const [name, schema] of Object.entries(isJsonObject(properties) ? properties : {})) {
        if (parameters.length === MOST_PARAMETERS) return parameters;
        const isRequired = depth === 0 && required.includes(name);
        parameters.push(parameterOf(name, resolved(schema, root), isRequired));
        next.push(schema);
      }
      for (const inner of [items, allOf, anyOf, oneOf].flat()) if (inner) next.push(inner);
    }
    level = next;
  }
  return parameters;
}
