import {
  isJsonObject,
  type Json,
  type JsonObject,
  parseJson,
  readTypedNumber,
  stringifyJson,
} from "@/lib/client/json";

interface Schema {
  $ref?: string;
  type?: string | string[];
  description?: string;
  enum?: Json[];
  oneOf?: Schema[];
  anyOf?: Schema[];
  default?: Json;
  required?: string[];
  properties?: Record<string, Schema>;
}

export interface ArgumentField {
  /** Its key in a draft. */
  key: string;
  path: string[];
  /** A `group` is a required object, which is sent even if none of its fields is filled in. */
  kind: "text" | "number" | "choice" | "json" | "group";
  /** It and every object around it are required. */
  required: boolean;
  schema: Schema;
  choices?: Json[];
}

/** What has been typed, by field. A choice is held as its JSON. */
export type Draft = Record<string, string>;

/** Deeper objects are typed as JSON, which also ends a schema that refers to itself. */
const DEEPEST = 2;

function valueAt(root: unknown, path: string[]): Json | undefined {
  return path.reduce(
    (value, name) => (isJsonObject(value) && Object.hasOwn(value, name) ? value[name] : undefined),
    root,
  ) as Json | undefined;
}

function resolved(root: JsonObject, schema: unknown): Schema {
  if (!isJsonObject(schema)) return {};
  const { $ref } = schema;
  const target =
    typeof $ref === "string" && $ref.startsWith("#/") && valueAt(root, $ref.split("/").slice(1));
  return isJsonObject(target) ? { ...target, ...schema } : schema;
}

function controlOf(schema: Schema): Pick<ArgumentField, "kind" | "choices"> {
  if (Array.isArray(schema.enum)) return { kind: "choice", choices: schema.enum };
  const types = [schema.type ?? [schema.oneOf ?? schema.anyOf].flat().map((one) => one?.type)]
    .flat(2)
    .filter((one) => one !== "null");
  // "A string or a number" is met by any text, so nobody should have to quote it.
  const scalars = types.every((one) => ["string", "integer", "number"].includes(String(one)));
  const type = scalars && types.includes("string") ? "string" : types.join();
  if (type === "boolean") return { kind: "choice", choices: [true, false] };
  if (type === "integer" || type === "number") return { kind: "number" };
  return { kind: type === "string" ? "text" : "json" };
}

export function fieldsOf(root: JsonObject): ArgumentField[] {
  function within(parent: Schema, above: string[], parentRequired: boolean): ArgumentField[] {
    return Object.entries(parent.properties ?? {}).flatMap(([name, declared]): ArgumentField[] => {
      const schema = resolved(root, declared);
      const path = [...above, name];
      const required =
        parentRequired && Array.isArray(parent.required) && parent.required.includes(name);
      const field = { key: JSON.stringify(path), path, required, schema };
      const inner = path.length < DEEPEST ? within(schema, path, required) : [];
      if (inner.length === 0) return [{ ...field, ...controlOf(schema) }];
      return required ? [{ ...field, kind: "group" }, ...inner] : inner;
    });
  }
  return within(resolved(root, root), [], true);
}

function read({ kind }: ArgumentField, text: string): { value: Json } | { problem: string } {
  if (kind === "text") return { value: text };
  if (kind === "number") {
    const value = readTypedNumber(text);
    return value === undefined ? { problem: "Write a number, such as 1200 or 12.5." } : { value };
  }
  try {
    return { value: parseJson(text) as Json };
  } catch {
    return { problem: 'Write JSON, such as "text", ["a", "b"] or {"name": 1}.' };
  }
}

function withValue(object: JsonObject, [name = "", ...rest]: string[], value: Json): JsonObject {
  const inner = valueAt(object, [name]);
  return {
    ...object,
    [name]: rest.length > 0 ? withValue(isJsonObject(inner) ? inner : {}, rest, value) : value,
  };
}

/** An empty field is left out. Whether the rest fit the schema is for the server to say. */
export function argumentsOf(
  fields: ArgumentField[],
  draft: Draft,
): { value: JsonObject; problems: Record<string, string> } {
  let value: JsonObject = {};
  const problems: Record<string, string> = {};
  for (const field of fields) {
    const text = field.kind === "group" ? "{}" : draft[field.key];
    if (!text) continue;
    const typed = read(field, text);
    if ("problem" in typed) problems[field.key] = typed.problem;
    else value = withValue(value, field.path, typed.value);
  }
  return { value, problems };
}

function covers(held: unknown, wanted: unknown): boolean {
  if (!isJsonObject(wanted)) return stringifyJson(held) === stringifyJson(wanted);
  return (
    isJsonObject(held) && Object.entries(wanted).every(([name, value]) => covers(held[name], value))
  );
}

/** The draft that gives these arguments, unless the form has no place for some of them. */
export function draftOf(fields: ArgumentField[], args: JsonObject): Draft | undefined {
  const draft: Draft = {};
  for (const { key, path, kind, choices } of fields) {
    const value = valueAt(args, path);
    if (value === undefined || kind === "group") continue;
    if (choices && !choices.some((choice) => covers(choice, value))) return undefined;
    draft[key] = kind === "text" ? String(value) : stringifyJson(value);
  }
  return covers(argumentsOf(fields, draft).value, args) ? draft : undefined;
}
