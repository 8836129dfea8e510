import { canonicalJson, mapExact, sha256 } from "@/lib/platform/json";
import { OR_ANY_TYPE, type ToolDefinition } from "./definition";

export function digestOf(toolId: string, definition: ToolDefinition): string {
  const { description, inputSchema, outputSchema, sideEffect, binding, overlay, listed } =
    definition;
  const content = { id: toolId, description, inputSchema, outputSchema, sideEffect, binding };
  return sha256(canonicalJson({ ...content, overlay, listed }));
}

/**
 * The digest that a definition had while numbers were read as doubles and no media type was
 * preferred. A version stored then is still this definition, unless rounding changed a value that an
 * argument must equal.
 */
export function formerDigestOf(toolId: string, definition: ToolDefinition): string | undefined {
  const { accept, ...binding } = definition.binding;
  const former = accept?.endsWith(OR_ANY_TYPE) ? { ...definition, binding } : definition;
  let namesValue = false;
  const rounded = mapExact(former, (number, key) => {
    namesValue ||= key === "enum" || key === "const";
    return Number(number);
  });
  if (namesValue || rounded === definition) return undefined;
  return digestOf(toolId, rounded as ToolDefinition);
}
