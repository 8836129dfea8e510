import type { Json, JsonObject } from "@/lib/platform/json";
import { essenceOf, isJsonType } from "../media-type";
import type { BodyPlacement, FieldEncoding } from "../placement";
import { isFileSchema } from "../schema/keywords";
import { dereference } from "../spec/references";
import { flagAt, listAt, objectAt, type Spec, textAt } from "../spec/spec";
import { serializationOf } from "./serialization";

const MAX_COMPOSITION_DEPTH = 4;
/** A schema with one of these says what its value is, even if it has no `type`. */
const TYPING =
  /^(type|format|enum|const|pattern|items|prefixItems|contentEncoding|required)$|properties$|^(all|any|one)Of$/i;

/** How the fields of a form or a multipart body differ from the default, if any does. */
export function formFields(spec: Spec, media: JsonObject): Pick<BodyPlacement, "fields"> {
  const fields = new Map<string, FieldEncoding>();
  for (const [name, value] of Object.entries(objectAt(media.encoding))) {
    const encoding = objectAt(value);
    const styled = ["style", "explode", "allowReserved"].some((key) => key in encoding);
    const contentType = /^[\w.+-]+\/[\w.+-]+/.exec(textAt(encoding.contentType))?.[0];
    if (styled) fields.set(name, { serialization: serializationOf(spec, encoding, "query") });
    else if (contentType) fields.set(name, { contentType });
  }
  for (const [name, property] of propertiesOf(spec, media.schema, 0)) {
    if (holdsFiles(spec, property)) fields.set(name, { ...fields.get(name), file: true });
  }
  return fields.size > 0 ? { fields: Object.fromEntries(fields) } : {};
}

/**
 * Since 3.1, a multipart field is raw bytes if its schema, or that of its items, has no type. Where
 * it has other keywords the type was as likely forgotten, so plain text stays a plain field.
 */
export function untypedFields(
  spec: Spec,
  media: JsonObject,
  { fields = {} }: BodyPlacement,
): Required<BodyPlacement>["untyped"] {
  if (spec.minor < 1) return {};
  const properties = propertiesOf(spec, media.schema, 0);
  // One branch of an `allOf` may only describe a field to which another gives its type.
  const typed = properties.filter(([, schema]) => !isUntyped(spec, schema)).map(([name]) => name);
  const untyped = properties.filter(([name]) => {
    const { file, serialization, contentType = "" } = fields[name] ?? {};
    const isValue = isJsonType(contentType) || essenceOf(contentType) === "text/plain";
    return !typed.includes(name) && !file && !serialization && !isValue;
  });
  return Object.fromEntries(
    untyped.map(([name, property]) => {
      const schema = eachOf(spec, property);
      const isBare = Object.keys(schema).length === 0 || "contentMediaType" in schema;
      return [name, isBare ? "strings" : "dataUrls"];
    }),
  );
}

/** The schema of each part that a field is sent as. */
function eachOf(spec: Spec, property: JsonObject): JsonObject {
  const isList = [property.type].flat().includes("array") && !property.prefixItems;
  return isList ? dereference(spec, property.items) : property;
}

function isUntyped(spec: Spec, property: JsonObject): boolean {
  const keywords = Object.keys(eachOf(spec, property));
  return !flagAt(property.readOnly) && !keywords.some((key) => TYPING.test(key));
}

function propertiesOf(spec: Spec, value: Json | undefined, depth: number): [string, JsonObject][] {
  if (depth > MAX_COMPOSITION_DEPTH) return [];
  const schema = dereference(spec, value);
  const own = Object.entries(objectAt(schema.properties))
    .filter(([, property]) => property !== false)
    .map(([name, property]): [string, JsonObject] => [name, dereference(spec, property)]);
  return [...own, ...branchesOf(schema).flatMap((one) => propertiesOf(spec, one, depth + 1))];
}

function holdsFiles(spec: Spec, property: JsonObject): boolean {
  return [property, ...branchesOf(property)]
    .map((schema) => dereference(spec, schema))
    .some((schema) => isFileSchema(schema) || isFileSchema(dereference(spec, schema.items)));
}

function branchesOf({ allOf, anyOf, oneOf }: JsonObject): Json[] {
  return [allOf, anyOf, oneOf].flatMap(listAt);
}
