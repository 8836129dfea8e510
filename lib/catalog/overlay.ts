import { z } from "zod";
import { selectSchema } from "@/lib/platform/jmespath/compile";

const MAX_ARGUMENTS = 100;

export const pointerSchema = z
  .string()
  .max(500)
  .regex(/^(?:\/(?:[^/~]|~[01])+)+$/, "must be a JSON Pointer, such as /owner or /body/branch");

/** An owner's changes to what the model sees of a tool. */
export const overlaySchema = z.strictObject({
  description: z.string().trim().min(1).max(20_000).optional().describe("In place of the source's"),
  pinned: z
    .record(pointerSchema, z.string())
    .optional()
    .describe("Arguments that Toolcrib fills in, each from CEL over principal, context and input"),
  hidden: z
    .array(pointerSchema)
    .max(MAX_ARGUMENTS)
    .optional()
    .describe("Optional arguments that no call may send"),
  select: selectSchema.optional().describe("JMESPath over the result of a call that gives none"),
  strict: z.boolean().optional().describe("Refuse keys that the schema does not name"),
});
export type Overlay = z.output<typeof overlaySchema>;
