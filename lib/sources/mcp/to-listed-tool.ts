import { toUSVString } from "node:util";
import { z } from "zod";
import type { Binding, ListedTool, SideEffect } from "@/lib/catalog/definition";
import type { Skipped } from "@/lib/catalog/digest-listing";
import { isContainer, isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { needsUpgrade, upgraded } from "./old-dialects";

/** Far past any real schema, and short of where digesting one would run out of stack. */
const MAX_SCHEMA_DEPTH = 1000;

// Schemas pass by reference: parsing them would copy them and could drop a key.
const schemaObject = z
  .custom<JsonObject>(isJsonObject, "must be a JSON Schema object")
  .refine(isShallow, `is nested deeper than the limit of ${MAX_SCHEMA_DEPTH} levels`);
const text = z.string("must be text").nullish();

const toolSchema = z.object(
  {
    name: z.string("must be text").min(1, "must not be empty"),
    title: text,
    description: text,
    inputSchema: schemaObject.refine(
      ({ type = "object" }) =>
        [type].flat().some((name) => typeof name === "string" && /^object$/i.test(name)),
      'must have the type "object"',
    ),
    outputSchema: schemaObject.nullish(),
    annotations: z.record(z.string(), z.unknown()).catch({}),
    execution: z
      .unknown()
      .refine(
        (execution) => !isJsonObject(execution) || execution.taskSupport !== "required",
        "requires MCP tasks, which Toolcrib does not start",
      )
      .optional(),
  },
  "is not an object",
);

function isShallow(schema: JsonObject): boolean {
  let level: Json[] = [schema];
  for (let depth = 0; level.length > 0; depth++) {
    if (depth > MAX_SCHEMA_DEPTH) return false;
    level = level.filter(isContainer).flatMap((holder) => Object.values(holder));
  }
  return true;
}

export function sideEffectOf(annotations: Record<string, unknown>): SideEffect {
  const { readOnlyHint, destructiveHint } = annotations;
  if (readOnlyHint === true) return "read";
  if (destructiveHint === true) return "destructive";
  return readOnlyHint === false || destructiveHint === false ? "write" : "unknown";
}

/** One entry of a `tools/list` answer as a tool, or the reason it cannot be one. */
export function toListedTool(entry: Json, at: Pick<Binding, "type" | "url">): ListedTool | Skipped {
  const parsed = toolSchema.safeParse(entry);
  if (!parsed.success) {
    const name = isJsonObject(entry) && typeof entry.name === "string" ? entry.name : "";
    const faults = parsed.error.issues.map(
      ({ path, message }) => `${path.join(".") || "the entry"} ${message}`,
    );
    return { name: name || "(unnamed)", reason: faults.join("; ") };
  }
  const { name, title, description, inputSchema, outputSchema, annotations } = parsed.data;
  const current = needsUpgrade(inputSchema) ? upgraded : (schema: JsonObject) => schema;
  return {
    name,
    // A server that shortens its descriptions may cut a character in half, which has no digest.
    description: toUSVString(
      description || title || (typeof annotations.title === "string" ? annotations.title : ""),
    ),
    inputSchema: current(inputSchema),
    ...(outputSchema && { outputSchema: current(outputSchema) }),
    sideEffect: sideEffectOf(annotations),
    binding: { ...at, operation: name },
  };
}
