import {
  canonicalJson,
  type ExactNumber,
  isContainer,
  isJsonNumber,
  type Json,
  type JsonObject,
  readTypedNumber,
} from "@/lib/platform/json";
import { prose } from "../spec/prose";
import { flagAt, listAt, stringsAt, textAt } from "../spec/spec";

const MAX_DESCRIPTION = 1000;
const TYPES = new Set(["string", "number", "integer", "boolean", "object", "array", "null"]);
/** Each count, with the type that it applies to. */
const COUNTS = Object.entries({
  minLength: "string",
  maxLength: "string",
  minItems: "array",
  maxItems: "array",
  minProperties: "object",
  maxProperties: "object",
});
export const FILE_NOTE = "Plain text, or data:<media type>;name=<file name>;base64,<data>";

export const FILE_SCHEMA: JsonObject = { type: "string", format: "binary", description: FILE_NOTE };

export function isFileSchema(schema: JsonObject): boolean {
  const raw = typeof schema.contentMediaType === "string" && !schema.contentEncoding;
  return (
    schema.type === "file" ||
    schema.format === "binary" ||
    (raw && schema.contentMediaType !== "application/json")
  );
}

/**
 * The keywords of a schema that hold no further schema, in their 2020-12 form. Examples, vendor
 * extensions and malformed keywords are left behind.
 */
export function plainKeywords(raw: JsonObject): JsonObject {
  const schema: JsonObject = {};
  const types = typesOf(raw);
  if (types.length > 0) schema.type = types.length === 1 ? (types[0] as string) : types;
  const description = prose(textAt(raw.description), MAX_DESCRIPTION);
  if (description) schema.description = description;
  else if (typeof raw.title === "string") schema.title = prose(raw.title, MAX_DESCRIPTION);
  if (typeof raw.format === "string") schema.format = raw.format;
  if (isFileSchema(raw)) {
    Object.assign(schema, { format: "binary", description: `${description} ${FILE_NOTE}`.trim() });
  }

  const values = enumOf(raw, types);
  if (values.length > 0) schema.enum = values;
  if (isStorable(raw.const)) schema.const = asType(raw.const, soleOf(types));
  if (isStorable(raw.default)) schema.default = raw.default;
  if (raw.deprecated === true) schema.deprecated = true;
  if (flagAt(raw.uniqueItems)) schema.uniqueItems = true;
  const step = numberAt(raw.multipleOf, types, "number");
  if (step !== undefined && Number(step) > 0) schema.multipleOf = step;
  for (const [key, type] of COUNTS) {
    // No value is so long that rounding its limit matters.
    const count = Number(numberAt(raw[key], types, type));
    if (Number.isInteger(count) && count >= 0) schema[key] = count;
  }
  return {
    ...schema,
    ...bound(raw.minimum, raw.exclusiveMinimum, types, ["minimum", "exclusiveMinimum"]),
    ...bound(raw.maximum, raw.exclusiveMaximum, types, ["maximum", "exclusiveMaximum"]),
  };
}

/** Widens a converted schema to admit null, as `nullable: true` means. */
export function orNull(schema: JsonObject): JsonObject {
  if (["$ref", "allOf", "anyOf", "oneOf", "not", "const"].some((key) => key in schema)) {
    const { description, ...rest } = schema;
    return { ...(description !== undefined && { description }), anyOf: [rest, { type: "null" }] };
  }
  const { type, enum: values } = schema;
  return {
    ...schema,
    ...(type !== undefined && { type: [...new Set([type, "null"].flat())] }),
    ...(values !== undefined && { enum: [...new Set([...listAt(values), null])] }),
  };
}

function typesOf({ type }: JsonObject): string[] {
  const written = stringsAt([type ?? []].flat().map((one) => one ?? "null"));
  const known = written.map((one) => (one === "file" ? "string" : one.toLowerCase()));
  return known.every((one) => TYPES.has(one)) ? [...new Set(known)] : [];
}

function soleOf(types: string[]): string | undefined {
  return types.length === 1 ? types[0] : undefined;
}

function enumOf(raw: JsonObject, types: string[]): Json[] {
  if (!isStorable(raw.enum)) return [];
  const type = soleOf(types);
  // Listing the items' values on the array itself is a common slip, which would admit nothing.
  const values = listAt(raw.enum).filter((value) => type !== "array" || Array.isArray(value));
  const typed = values.map((value) => asType(value, type));
  return [...new Map(typed.map((value) => [canonicalJson(value), value])).values()];
}

/** Mends an enum whose quoting disagrees with its type, as in `{type: string, enum: [1, 2]}`. */
function asType(value: Json, type: string | undefined): Json {
  if (value === null || isContainer(value)) return value;
  if (type === "string") return String(value);
  if (type === "boolean" && (value === "true" || value === "false")) return value === "true";
  const numeric = type === "integer" || type === "number";
  return numeric && /^-?\d+(\.\d+)?$/.test(String(value))
    ? (readTypedNumber(String(value)) ?? value)
    : value;
}

/** Before 3.1, the exclusive keyword is a flag on the inclusive one. */
function bound(
  written: Json | undefined,
  strictly: Json | undefined,
  types: string[],
  [inclusive, exclusive]: [string, string],
): JsonObject {
  const [limit, strict] = [numberAt(written, types, "number"), numberAt(strictly, types, "number")];
  return {
    ...(limit !== undefined && { [flagAt(strictly) ? exclusive : inclusive]: limit }),
    ...(strict !== undefined && { [exclusive]: strict }),
  };
}

/** A keyword's finite number. A quoted one counts too, where it has a value of `type` to limit. */
function numberAt(
  value: Json | undefined,
  types: string[],
  type: string,
): number | ExactNumber | undefined {
  const isQuoted =
    typeof value === "string" &&
    (types.length === 0 ||
      types.includes(type) ||
      (type === "number" && types.includes("integer")));
  const number = isQuoted ? readTypedNumber(value) : value;
  return isJsonNumber(number) && Number.isFinite(Number(number)) ? number : undefined;
}

/** YAML's `.inf`, a NUL or half a surrogate pair can be neither digested nor stored. */
function isStorable(value: Json | undefined): value is Json {
  if (typeof value === "string") return !/[\0\p{Cs}]/u.test(value);
  if (isJsonNumber(value)) return Number.isFinite(Number(value));
  if (isContainer(value)) return Object.values(value).every(isStorable);
  return value !== undefined;
}
