import { z } from "zod";
import { Failure } from "@/lib/platform/errors";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { invalid } from "@/lib/platform/reading/check-value";
import { problemsOf } from "@/lib/platform/reading/issues";
import { inPlainWords } from "@/lib/platform/reading/plain-words";
import { type Repaired, repairStrings, TOO_MUCH_TO_REPAIR } from "@/lib/platform/repair-strings";
import { cutText } from "@/lib/platform/text";

/** Throws `invalid_request`, naming each field. `position` counts from 0 within a CEL condition. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value, { error: inPlainWords });
  if (parsed.success) return parsed.data;
  const problems = problemsOf(parsed.error.issues)
    .slice(0, 10)
    .map(({ path, message, position }) => ({
      field: cutText(path.map(String).join("."), 200),
      message,
      ...(position !== undefined && { position }),
    }));
  const listed = problems.map(({ field, message }) => `${field || "The body"}: ${message}`);
  throw new Failure("invalid_request", listed.join("; ").replace(/(?<![.?])$/, "."), {
    details: { field: problems[0]?.field ?? "", problems },
  });
}

/**
 * Parses a meta-tool's arguments. Models write `null` for a field that they leave out, and a number
 * or an object as text.
 */
export function parseRepaired<Schema extends z.ZodType>(
  schema: Schema,
  sent: unknown,
): Repaired<z.output<Schema>> {
  if (!isJsonObject(sent)) return { value: parse(schema, sent), paths: [] };
  // A schema that ignores other fields need not list them, however many were sent.
  const named = schema instanceof z.ZodObject && !schema.def.catchall ? schema.shape : sent;
  const fields = Object.keys(named).filter((field) => (sent[field] ?? null) !== null);
  const given = Object.fromEntries(fields.map((field) => [field, sent[field] as Json]));
  const asGiven = schema.safeParse(given);
  if (asGiven.success) return { value: asGiven.data, paths: [] };
  const described = z.toJSONSchema(schema, { io: "input" }) as JsonObject;
  const repaired = repairStrings(described, given);
  if (!repaired) throw invalid([], TOO_MUCH_TO_REPAIR);
  return { value: parse(schema, repaired.value), paths: repaired.paths };
}
