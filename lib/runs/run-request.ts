import { z } from "zod";
import { principalSchema } from "@/lib/identity/principal";
import { contextLimitsSchema } from "@/lib/platform/context-limits";
import { jsonObjectSchema, labelSchema } from "@/lib/platform/schemas";

export const runRequestSchema = z.strictObject({
  principal: principalSchema,
  environment: labelSchema.optional(),
  workflow: labelSchema.optional(),
  stage: labelSchema.optional(),
  agent: labelSchema
    .optional()
    .describe("Narrows the tools. Without one, all eligible tools are discoverable"),
  context: jsonObjectSchema.optional().describe("What conditions see as `context`"),
  input: jsonObjectSchema.optional().describe("What conditions see as `input`"),
  limits: contextLimitsSchema.optional().describe("In place of the agent's limits of these names"),
});
export type RunRequest = z.output<typeof runRequestSchema>;
