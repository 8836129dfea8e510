import { z } from "zod";
import { isJsonObject, type JsonObject } from "@/lib/client/json";

/** Passes parsed JSON on as it is. `z.record` would copy it, and drop a key named `__proto__`. */
export const jsonObjectSchema = z
  .unknown()
  .check(({ value: input, issues }) => {
    if (!isJsonObject(input)) issues.push({ code: "invalid_type", expected: "record", input });
  })
  .meta({ type: "object", additionalProperties: {} }) as z.ZodType<JsonObject, JsonObject>;

/** An id or label chosen by the product: a tenant, a role, a scope. */
export const labelSchema = z.string().min(1).max(256);
export const labelsSchema = z.array(labelSchema).max(5000);

export const timestampSchema = z.iso.datetime({ offset: true });

export const sourceNameSchema = z
  .string()
  .max(64)
  .regex(
    /^[a-z0-9][a-z0-9_-]*$/,
    "use lower-case letters, digits, _ and -, a letter or digit first",
  )
  .refine((name) => !name.includes("__") && !name.endsWith("_"), "must not hold __ or end in _");
