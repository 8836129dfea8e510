import { z } from "zod";
import { caseSchema, MAX_CASES } from "@/lib/gate/case";
import { thresholdsSchema } from "@/lib/gate/thresholds";

export const datasetNameSchema = z
  .string()
  .regex(
    /^[a-z0-9][a-z0-9_-]{0,63}$/,
    "must be up to 64 lower-case letters, digits, - and _, starting with a letter or digit",
  );

export const TOO_MANY_CASES = `must be at most ${MAX_CASES} cases. Split the dataset`;

export const givenCasesSchema = z.strictObject({
  cases: z.array(caseSchema).max(MAX_CASES, TOO_MANY_CASES).optional(),
  file: z
    .strictObject({ name: z.string().min(1).max(1000), text: z.string() })
    .optional()
    .describe(
      "In place of `cases`. The name's extension gives the format, as `toolcrib eval --help` lists them",
    ),
  thresholds: thresholdsSchema
    .optional()
    .describe("Each one given wins over the file's or the dataset's"),
});
export type GivenCases = z.output<typeof givenCasesSchema>;

export const evalRequestSchema = givenCasesSchema
  .extend({
    dataset: datasetNameSchema
      .optional()
      .describe("A stored dataset, in place of `cases` or `file`"),
    name: z
      .string()
      .trim()
      .min(1)
      .max(1000)
      .optional()
      .describe(
        "A report is compared with the last one of this name: by default the dataset's or the file's",
      ),
  })
  .refine(({ cases, file, dataset }) => [cases, file, dataset].filter(Boolean).length === 1, {
    path: ["cases"],
    error: "give exactly one of cases, file and dataset",
  });
export type EvalRequest = z.output<typeof evalRequestSchema>;
