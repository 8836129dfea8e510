import type { Tool } from "@modelcontextprotocol/server";
import type { SideEffect, ToolDefinition } from "@/lib/catalog/definition";
import { mapSchemas } from "@/lib/client/subschemas";
import { isJsonObject, type JsonObject } from "@/lib/platform/json";
import { compileSchema } from "@/lib/platform/json-schema";
import { portableSchemaOf } from "./portable-arguments";

type ObjectSchema = Tool["inputSchema"];

/** The same schema in the shape that clients insist on, or they refuse the whole list. */
function objectSchemaOf(schema: JsonObject): ObjectSchema {
  const { properties, required, ...rest } = schema;
  const spelledOut = Object.entries(isJsonObject(properties) ? properties : {}).map(
    ([name, one]) => [name, isJsonObject(one) ? one : one ? {} : { not: {} }],
  );
  return {
    ...rest,
    type: "object",
    ...(isJsonObject(properties) && { properties: Object.fromEntries(spelledOut) }),
    ...(Array.isArray(required) && { required: required.map(String) }),
  };
}

/**
 * Clients throw away an answer that breaks the output schema, even after a write. An MCP server
 * promises that its answers fit; a spec only describes them, so its schema is not passed on.
 */
function promisedOutput({ outputSchema, binding }: ToolDefinition): ObjectSchema | undefined {
  if (binding.type === "openapi" || outputSchema?.type !== "object") return undefined;
  // Their validators throw on a dialect older than draft-06.
  if (/draft-0[0-5]/.test(String(outputSchema.$schema))) return undefined;
  try {
    compileSchema(outputSchema);
    return objectSchemaOf(outputSchema);
  } catch {
    return undefined;
  }
}

/** The mark has a client repeat an argument in a header. We do that for the backend, and read none. */
function withoutHeaderMarks(schema: JsonObject): JsonObject {
  return mapSchemas(schema, ({ "x-mcp-header": _, ...rest }) => rest) as JsonObject;
}

/** Clients hand it to their model's provider as it is, where one bad schema fails every request. */
function listedInput(definition: ToolDefinition): ObjectSchema {
  const { $schema } = definition.inputSchema;
  const portable = withoutHeaderMarks(portableSchemaOf(definition).schema as JsonObject);
  // The portable form is 2020-12, whatever the dialect was.
  return objectSchemaOf(
    String($schema).includes("2020-12") ? { ...portable, $schema: String($schema) } : portable,
  );
}

/** `destructiveHint: false` lets a client skip its confirmation, and left out it means the worst. */
export function annotationsOf(sideEffect: SideEffect): Tool["annotations"] {
  return {
    readOnlyHint: sideEffect === "read",
    ...(sideEffect !== "unknown" && { destructiveHint: sideEffect === "destructive" }),
  };
}

/** A direct tool as `tools/list` shows it. The class `write` rules out harm only if it `wasChosen`. */
export function toMcpTool(name: string, definition: ToolDefinition, wasChosen: boolean): Tool {
  const { description, sideEffect } = definition;
  const outputSchema = promisedOutput(definition);
  return {
    name,
    description,
    inputSchema: listedInput(definition),
    ...(outputSchema && { outputSchema }),
    annotations: annotationsOf(sideEffect === "write" && !wasChosen ? "unknown" : sideEffect),
  };
}
