import { z } from "zod";
import { Failure } from "@/lib/platform/errors";
import { isJsonObject, type JsonObject } from "@/lib/platform/json";
import { problemsOf } from "@/lib/platform/reading/issues";
import { type Repaired, repairStrings } from "@/lib/platform/repair-strings";
import { cutText } from "@/lib/platform/text";

/** Throws `invalid_request`, naming each field. `position` counts from 0 within a CEL condition. */
export function parse<Schema extends z.ZodType>(schema: Schema, value: unknown): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (parsed.success) return parsed.data;
  const problems = problemsOf(parsed.error.issues)
    .slice(0, 10)
    .map(({ path, message, position }) => ({
      field: cutText(path.map(String).join("."), 200),
      message,
      ...(position !== undefined && { position }),
    }));
  const listed = problems.map(({ field, message }) => `${field || "The body"}: ${message}`);
  throw new Failure("invalid_request", `${listed.join("; ")}.`, {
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
  const given = Object.fromEntries(Object.entries(sent).filter(([, value]) => value !== null));
  const asGiven = schema.safeParse(given);
  if (asGiven.success) return { value: asGiven.data, paths: [] };
  const described = z.toJSONSchema(schema, { io: "input" }) as JsonObject;
  const { value, paths } = repairStrings(described, given);
  return { value: parse(schema, value), paths };
}
