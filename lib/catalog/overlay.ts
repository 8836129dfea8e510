import { z } from "zod";
import { selectSchema } from "@/lib/platform/jmespath/compile";

const MAX_ARGUMENTS = 100;

export const pointerSchema = z
  .string()
  .max(500)
  .regex(/^(?:\/(?:[^/~]|~[01])+)+$/, "must be a JSON Pointer, such as /owner or /body/branch");

/** An owner's changes to what the model sees of a tool. */
export const overlaySchema = z.strictObject({
  description: z
    .string()
    .trim()
    .min(1)
    .max(20_000)
    .optional()
    .describe("In place of the source's, for the model and for search"),
  pinned: z
    .record(pointerSchema, z.string())
    .optional()
    .describe(
      "Arguments that Toolcrib fills in, each from CEL over principal, context and input. Quote a constant text: 'main'. A key is a JSON Pointer through objects, not into lists. A pin is always sent, with any optional object around it, and `allowIf`, approvals and idempotency keys see its value. One that throws, gives null or does not fit the schema refuses the call. A call that sends it, in any letter case, is invalid",
    ),
  hidden: z
    .array(pointerSchema)
    .max(MAX_ARGUMENTS)
    .optional()
    .describe("Optional arguments that no call may send"),
  select: selectSchema
    .optional()
    .describe("JMESPath over the result of a call that gives none. The whole can still be read"),
  strict: z
    .boolean()
    .optional()
    .describe(
      "Refuse keys that the schema does not name, at any depth. An object that names no keys, or has a schema for all others, still takes any",
    ),
});
export type Overlay = z.output<typeof overlaySchema>;
