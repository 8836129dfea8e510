import type { JsonObject } from "@/lib/platform/json";
import { essenceOf, isJsonType } from "../media-type";
import type { ParameterLocation, Placement } from "../placement";
import type { SchemaConverter } from "../schema/schema-converter";
import { dereference } from "../spec/references";
import { flagAt, listAt, objectAt, type Spec, textAt, Unusable } from "../spec/spec";
import { isToken } from "../token";
import type { Argument } from "./argument";
import { mediaAt } from "./content";
import { formFields } from "./form-fields";
import type { Operation } from "./operations";
import { slotKey } from "./reserved";
import { serializationOf } from "./serialization";
import { upgradeParameter } from "./swagger";

export type Parameter = { in: ParameterLocation | "querystring"; name: string; fields: JsonObject };

/** The path item's parameters, overridden by the operation's own. */
export function declaredParameters(spec: Spec, { pathItem, fields }: Operation): JsonObject[] {
  const declared = [...listAt(pathItem.parameters), ...listAt(fields.parameters)].map((parameter) =>
    dereference(spec, parameter),
  );
  const bySlot = new Map(declared.map((one) => [slotKey(textAt(one.in), textAt(one.name)), one]));
  return [...bySlot.values()];
}

/** The parameters of the URL and headers. The route decides which path parameters there are. */
export function routeParameters(spec: Spec, route: string, declared: JsonObject[]): Parameter[] {
  const upgraded = spec.major === 2 ? declared.map(upgradeParameter) : declared;
  const templated = new Set(route.match(/(?<=\{)[^{}]+(?=\})/g));
  const parameters = [...templated].map((name): Parameter => {
    const fields = upgraded.find((one) => one.in === "path" && textAt(one.name) === name);
    return { in: "path", name, fields: fields ?? { schema: { type: "string" } } };
  });
  const fixedQuery = new URLSearchParams(route.split("?")[1]);
  for (const fields of upgraded) {
    const [location, name] = [textAt(fields.in), textAt(fields.name)];
    if (location === "path" || (location === "query" && fixedQuery.has(name))) continue;
    if (spec.major === 2 && (location === "body" || location === "formData")) continue;
    if (location === "querystring") {
      parameters.push({ in: location, name: name || location, fields });
      continue;
    }
    if (location !== "query" && location !== "header" && location !== "cookie") {
      throw new Unusable(`parameter "${name}" is in "${location}", which is not a location`);
    }
    if (location === "query" ? name !== "" : isToken(name)) {
      parameters.push({ in: location, name, fields });
    } else if (fields.required) {
      throw new Unusable(`"${name}" cannot be the name of a ${location} parameter`);
    }
  }
  return parameters;
}

export function parameterArguments(
  spec: Spec,
  parameters: Parameter[],
  hasBody: boolean,
  schemas: SchemaConverter,
): Argument[] {
  const written = [...parameters.map((one) => one.name), ...(hasBody ? ["body"] : [])];
  const taken = new Set(written);
  return parameters.map((parameter) => {
    const { in: location, fields } = parameter;
    let { name } = parameter;
    if (written.indexOf(name) !== written.lastIndexOf(name)) {
      while (taken.has(name)) name += `_${location}`;
      taken.add(name);
    }
    const [mediaType, entry] = Object.entries(objectAt(fields.content))[0] ?? [""];
    const media = mediaAt(spec, entry);
    return {
      name,
      required: location === "path" || flagAt(fields.required) === true,
      description: textAt(fields.description),
      schema: schemas.parameter(fields.schema ?? media.schema ?? {}, name),
      placement: placementOf(spec, parameter, mediaType, media),
    };
  });
}

function placementOf(
  spec: Spec,
  { in: location, name, fields }: Parameter,
  mediaType: string,
  media: JsonObject,
): Placement {
  if (location !== "querystring") {
    return isJsonType(mediaType)
      ? { in: location, name, style: "json", explode: false }
      : { in: location, name, ...serializationOf(spec, fields, location) };
  }
  if (isJsonType(mediaType)) return { in: location, format: "json" };
  const isForm = mediaType === "" || essenceOf(mediaType) === "application/x-www-form-urlencoded";
  return isForm
    ? { in: location, format: "form", ...formFields(spec, media) }
    : { in: location, format: "text" };
}
