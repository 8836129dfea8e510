import { expect, test } from "vitest";
import { z } from "zod";
import { parse } from "@/lib/api/parse";
import { readConfig } from "../config";
import { labelSchema, timestampSchema } from "../schemas";
import { check } from "./check";

test.each([
  [labelSchema, "", "must not be empty."],
  [labelSchema, "x".repeat(257), "must have at most 256 characters."],
  [labelSchema, undefined, "is missing. Add it."],
  [z.array(z.string()).max(1), ["a", "b"], "must have at most 1 entry."],
  [z.int().max(600_000), 600_001, "must be at most 600,000."],
  [z.number().positive(), 0, "must be more than 0."],
  [z.int(), 1.5, "must be a whole number."],
  [z.enum(["viewer", "admin"]), "Admin", 'must be viewer or admin. Did you mean "admin"?'],
  [z.union([z.boolean(), z.string()]), 1, "is empty or of the wrong kind."],
  [z.string().regex(/^a+$/), "b", "must be written as the API reference shows."],
  [z.string().min(2, "is the schema's own"), "", "is the schema's own."],
  [timestampSchema, "soon", "must be a date and time with its zone, such as 2030-01-31T09:00:00Z."],
])("the API and a file word a mistake alike: %#", (field, value, words) => {
  const schema = z.object({ field });
  expect(() => parse(schema, { field: value })).toThrow(
    expect.objectContaining({ message: `field: ${words}` }),
  );
  expect(check(schema, { field: value }, []).problems).toEqual([
    { path: ["field"], message: `"field" ${words}` },
  ]);
});

test("so do the settings", () => {
  expect(() => readConfig({ PORT: "http" })).toThrow("PORT: must be a number");
});
