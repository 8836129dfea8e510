// Since 2026-07-28, an argument marked `x-mcp-header` is also sent as a header.
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { walkSchema } from "./walk-schema";

const MARK = "x-mcp-header";
const HEADER_NAME = /^[\w!#$%&'*+.^`|~-]+$/;
const MIRRORED_TYPES: Json[] = ["string", "integer", "boolean"];

/** Why the specification has clients refuse a tool with these marks, if it does. */
export function faultOfMarks(inputSchema: JsonObject): string | undefined {
  const taken = new Set<string>();
  for (const { schema, path } of walkSchema(inputSchema)) {
    const name = schema[MARK];
    if (name === undefined) continue;
    if (!path?.length) return `it has an ${MARK} that is not reached through properties alone`;
    const mark = `the ${MARK} of ${path.join(".")}`;
    if (typeof name !== "string" || !HEADER_NAME.test(name)) return `${mark} is not a header name`;
    // A null is allowed for: it leaves the header out.
    const types = [schema.type ?? []].flat().filter((type) => type !== "null");
    if (types.length === 0 || !types.every((type) => MIRRORED_TYPES.includes(type))) {
      return `${mark} needs the type string, integer or boolean`;
    }
    if (taken.has(name.toLowerCase())) return `${mark} repeats the name ${name}`;
    taken.add(name.toLowerCase());
  }
  return undefined;
}

export function mirroredHeaders(
  schema: Json | undefined,
  value: Json | undefined,
  headers: Record<string, string> = {},
): Record<string, string> {
  if (!isJsonObject(schema) || value == null || Array.isArray(value)) return headers;
  const { [MARK]: name, properties } = schema;
  if (isJsonObject(value)) {
    if (!isJsonObject(properties)) return headers;
    for (const key of Object.keys(value)) mirroredHeaders(properties[key], value[key], headers);
  } else if (typeof name === "string") {
    headers[`mcp-param-${name.toLowerCase()}`] = encodeParam(String(value));
  }
  return headers;
}

/** MCP's encoding for text that a header cannot carry as it is. */
export function encodeParam(text: string): string {
  const plain =
    /^[\x20-\x7e]+$/.test(text) && text === text.trim() && !/^=\?base64\?.*\?=$/.test(text);
  return plain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}
