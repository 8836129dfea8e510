import type { JsonObject } from "@/lib/platform/json";
import { isJsonType } from "../media-type";
import type { SchemaConverter } from "../schema/schema-converter";
import { type Spec, Unusable } from "../spec/spec";
import { mediaAt, responseContents } from "./content";
import type { Operation } from "./operations";

/**
 * MCP clients refuse an answer that does not match the output schema, so there is one only where
 * every success is the same JSON object.
 */
export function outputSchemaOf(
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
