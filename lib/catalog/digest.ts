import { canonicalJson, holdsExact, mapExact, sha256 } from "@/lib/platform/json";
import type { ToolDefinition } from "./definition";

export function digestOf(toolId: string, definition: ToolDefinition): string {
  const { description, inputSchema, outputSchema, sideEffect, binding } = definition;
  const content = { id: toolId, description, inputSchema, outputSchema, sideEffect, binding };
  return sha256(canonicalJson(content));
}

/**
 * The digest that a definition had while numbers were read as doubles. A version stored then is
 * still this definition, unless rounding changed a value that an argument must equal.
 */
export function roundedDigestOf(toolId: string, definition: ToolDefinition): string | undefined {
  if (!holdsExact(definition)) return undefined;
  let namesValue = false;
  const rounded = mapExact(definition, (number, key) => {
    namesValue ||= key === "enum" || key === "const";
    return Number(number);
  });
  return namesValue ? undefined : digestOf(toolId, rounded as ToolDefinition);
}
