import type { ListedTool, SideEffect } from "@/lib/catalog/definition";
import type { JsonObject } from "@/lib/platform/json";
import { isJsonType } from "../media-type";
import type { SchemaConverter } from "../schema/schema-converter";
import { prose } from "../spec/prose";
import { dereference } from "../spec/references";
import { objectAt, type Spec, textAt, Unusable } from "../spec/spec";
import { acceptOf } from "./accept";
import type { Argument } from "./argument";
import { bodyArgument } from "./body";
import { mediaAt, responseContents } from "./content";
import type { NamedOperation } from "./names";
import type { Operation } from "./operations";
import type { Slot } from "./options";
import { declaredParameters, parameterArguments, routeParameters } from "./parameters";
import { upgradeBody } from "./swagger";

const MAX_DESCRIPTION = 4000;
const MAX_ARGUMENT_DESCRIPTION = 1000;
const READING_METHODS = new Set(["GET", "HEAD", "OPTIONS", "QUERY"]);

export interface Conversion {
  spec: Spec;
  schemas: SchemaConverter;
  isReserved(slot: Slot): boolean;
  /** The source has an `Accept` header of its own. */
  acceptIsSet: boolean;
}

/** The tool for one operation, or throws `Unusable`. */
export function convertOperation(
  conversion: Conversion,
  operation: NamedOperation,
  baseUrl: string,
): ListedTool {
  if (/^TRAC[EK]$/i.test(operation.method)) {
    throw new Unusable(`${operation.method} would echo the source's credentials to the caller`);
  }
  if (/^CONNECT$/i.test(operation.method)) throw new Unusable("CONNECT opens a tunnel");
  const route = routeOf(operation.path);
  const args = argumentsOf(conversion, operation, route);
  const outputSchema = outputSchemaOf(conversion.spec, operation, conversion.schemas);
  const accept = conversion.acceptIsSet ? undefined : acceptOf(conversion.spec, operation);
  return {
    name: operation.name,
    description: descriptionOf(operation),
    inputSchema: inputSchemaOf(args),
    ...(outputSchema && { outputSchema }),
    sideEffect: sideEffectOf(operation),
    binding: {
      type: "openapi",
      url: baseUrl,
      operation: `${operation.method} ${route}`,
      arguments: Object.fromEntries(args.map((one) => [one.name, one.placement])),
      ...(accept && { accept }),
    },
  };
}

/** Specs add a fragment to list one path twice; it is never sent. */
function routeOf(path: string): string {
  const route = path.trim().replace(/#.*/s, "").replace(/^\/?/, "/");
  if (/[/\\](\.|%2e){1,2}([/\\?]|$)|\p{Cc}/iu.test(route)) {
    throw new Unusable("its path holds a dot segment or a control character");
  }
  return route;
}

function argumentsOf(
  { spec, schemas, isReserved }: Conversion,
  operation: NamedOperation,
  route: string,
): Argument[] {
  const declared = declaredParameters(spec, operation);
  const requestBody =
    spec.major === 2 ? upgradeBody(spec, operation, declared) : operation.fields.requestBody;
  const body = bodyArgument(spec, dereference(spec, requestBody), schemas);
  const parameters = routeParameters(spec, route, declared).filter(
    ({ in: location, name }) => location === "querystring" || !isReserved({ in: location, name }),
  );
  const args = parameterArguments(spec, parameters, body !== undefined, schemas);
  return body ? [...args, body] : args;
}

function inputSchemaOf(args: Argument[]): JsonObject {
  const properties = args.map(({ name, description, note, schema: { $defs: _, ...schema } }) => {
    const own = textAt(schema.description);
    const text = prose(description, MAX_ARGUMENT_DESCRIPTION);
    if (!text && !note) return [name, schema];
    // A file's own description says how to write one, which the spec's wording cannot.
    const parts = [text, (!text || schema.format === "binary") && own, note];
    return [name, { ...schema, description: parts.filter(Boolean).join(" ") }];
  });
  const required = args.filter((one) => one.required).map((one) => one.name);
  const definitions = args.flatMap((one) => Object.entries(objectAt(one.schema.$defs)));
  return {
    type: "object",
    properties: Object.fromEntries(properties),
    ...(required.length > 0 && { required }),
    additionalProperties: false,
    ...(definitions.length > 0 && { $defs: Object.fromEntries(definitions) }),
  };
}

function descriptionOf({ fields, pathItem, method, path }: NamedOperation): string {
  const worded = fields.summary || fields.description ? fields : pathItem;
  const summary = textAt(worded.summary).trim();
  const details = textAt(worded.description).trim();
  const parts = details.startsWith(summary) ? [details] : [summary, details];
  const text = prose(parts.join("\n\n"), MAX_DESCRIPTION) || `${method} ${path}`;
  return fields.deprecated === true ? `${text}\n\nDeprecated.` : text;
}

function sideEffectOf({ fields, method }: NamedOperation): SideEffect {
  const stated = fields["x-toolcrib-side-effect"];
  if (stated === "read" || stated === "write" || stated === "destructive") return stated;
  if (stated !== undefined) {
    throw new Unusable('x-toolcrib-side-effect must be "read", "write" or "destructive"');
  }
  if (READING_METHODS.has(method)) return "read";
  return method === "DELETE" ? "destructive" : "write";
}

/**
 * MCP clients refuse an answer that does not match the output schema, so there is one only where
 * every success is the same JSON object.
 */
function outputSchemaOf(
  spec: Spec,
  operation: Operation,
  schemas: SchemaConverter,
): JsonObject | undefined {
  if (operation.method === "HEAD") return undefined;
  try {
    const [first, ...others] = responseContents(spec, operation, /^2/).map((content) => {
      const [, media] = Object.entries(content).find(([type]) => isJsonType(type)) ?? [];
      return schemas.output(mediaAt(spec, media).schema ?? {});
    });
    return first?.type === "object" && others.every((other) => other === first) ? first : undefined;
  } catch (error) {
    // A broken description of the answer does not stop the call.
    if (error instanceof Unusable) return undefined;
    throw error;
  }
}
