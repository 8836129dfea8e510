import { z } from "zod";

/** What keeps a run's replies small. Without them, replies are whole. */
export const contextLimitsSchema = z.strictObject({
  result_tokens: z
    .int()
    .min(1)
    .optional()
    .describe("The budget of a result whose call gives no `maxTokens`"),
  schemas: z
    .int()
    .min(0)
    .max(20)
    .optional()
    .describe("How many of a search's tools come with their schemas, unless it says"),
});
export type ContextLimits = z.output<typeof contextLimitsSchema>;

/** What the console gives a new agent, and the examples set. */
export const SUGGESTED_LIMITS = { result_tokens: 1000, schemas: 1 } as const;
