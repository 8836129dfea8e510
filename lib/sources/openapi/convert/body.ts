import type { JsonObject } from "@/lib/platform/json";
import { essenceOf, isJsonSequenceType, isJsonType, isTextType } from "../media-type";
import type { BodyPlacement } from "../placement";
import { FILE_NOTE, FILE_SCHEMA, isFileSchema } from "../schema/keywords";
import type { SchemaConverter } from "../schema/schema-converter";
import { dereference, dereferenceIfAble } from "../spec/references";
import { flagAt, objectAt, type Spec, textAt, Unusable } from "../spec/spec";
import type { Argument } from "./argument";
import { mediaAt } from "./content";
import { formFields, untypedFields } from "./form-fields";

type Format = BodyPlacement["format"];
type Choice = { mediaType: string; format: Format; media: JsonObject };

/** What a model writes most reliably comes first. */
const PREFERENCE: Format[] = ["json", "form", "multipart", "sequence", "text", "bytes"];
const PREFERRED_JSON = ["application/merge-patch+json", "application/json"];

export function bodyArgument(
  spec: Spec,
  requestBody: JsonObject,
  schemas: SchemaConverter,
): Argument | undefined {
  const offered = Object.entries(objectAt(requestBody.content));
  if (offered.length === 0) return undefined;
  const [choice] = offered
    .flatMap(
      ([mediaType, media]) => choiceOf(spec, mediaType, dereferenceIfAble(spec, media)) ?? [],
    )
    .sort((a, b) => rank(a) - rank(b));
  if (!choice) {
    throw new Unusable(`its request body is ${offered[0]?.[0]}, which cannot be written`);
  }
  const { mediaType, format } = choice;
  const media = mediaAt(spec, choice.media);
  const schema = schemaOf(spec, { ...choice, media }, schemas);
  const required = flagAt(requestBody.required) === true;
  if (!required && holdsNothing(schema)) return undefined;

  const placement: BodyPlacement = { in: "body", mediaType, format };
  if (format === "form" || format === "multipart")
    Object.assign(placement, formFields(spec, media));
  const untyped = format === "multipart" ? untypedFields(spec, media, placement) : {};
  const mayBeFiles = Object.keys(untyped).join(" or ");
  if (mayBeFiles) placement.untyped = untyped;
  return {
    name: "body",
    required,
    description: textAt(requestBody.description),
    ...(mayBeFiles && { note: `A file in ${mayBeFiles}: ${FILE_NOTE}` }),
    schema,
    placement,
  };
}

function choiceOf(spec: Spec, written: string, media: JsonObject): Choice | undefined {
  const essence = essenceOf(written);
  // Only the body that is chosen needs its references to lead somewhere.
  const schema = dereferenceIfAble(spec, media.schema);
  const hasItems = spec.minor >= 2 && (media.itemSchema !== undefined || schema.type === "array");
  const choose = (format: Format, mediaType = written): Choice => ({ mediaType, format, media });
  if (/[^\x20-\x7e]/.test(written)) return undefined;
  if (essence === "application/x-www-form-urlencoded") {
    return choose(schema.type === "string" ? "text" : "form");
  }
  if (essence === "multipart/form-data" && !hasItems) return choose("multipart", essence);
  if (essence.startsWith("multipart/")) return undefined;
  if (isJsonSequenceType(essence) && hasItems) return choose("sequence");
  if (essence === "text/*") return choose("text", "text/plain");
  if (essence.includes("*") || !essence.includes("/")) {
    const binary = isFileSchema(schema) || /^(image|audio|video)\//.test(essence);
    return binary
      ? choose("bytes", "application/octet-stream")
      : choose("json", "application/json");
  }
  if (isJsonType(essence) && !isFileSchema(schema)) return choose("json");
  return choose(isTextType(essence) ? "text" : "bytes");
}

function rank({ format, mediaType }: Choice): number {
  return PREFERENCE.indexOf(format) * 10 - PREFERRED_JSON.indexOf(essenceOf(mediaType));
}

function schemaOf(spec: Spec, choice: Choice, schemas: SchemaConverter): JsonObject {
  const { format, mediaType, media } = choice;
  if (format === "bytes") return FILE_SCHEMA;
  if (format === "json") return schemas.body(media.schema ?? {});
  if (format === "sequence") {
    const { schema: whole, itemSchema: items } = media;
    if (items === undefined) return schemas.body(whole ?? {});
    return schemas.body({ type: "array", items, ...(whole !== undefined && { allOf: [whole] }) });
  }
  if (format !== "text") return { type: "object", ...schemas.body(media.schema ?? {}) };
  const declared = dereference(spec, media.schema);
  if (declared.type === "string" && !isFileSchema(declared)) return schemas.body(declared);
  return { type: "string", contentMediaType: essenceOf(mediaType) };
}

/** Some generators give every GET a body that admits no field. */
function holdsNothing({
  additionalProperties,
  properties,
  patternProperties,
}: JsonObject): boolean {
  return additionalProperties === false && !properties && !patternProperties;
}
