import { z } from "zod";
import { agentToolSchema } from "@/lib/catalog/agent-tool";
import { contextLimitsSchema } from "@/lib/platform/context-limits";

export const searchRequestSchema = z.object({
  query: z
    .string()
    .trim()
    .min(1, "say in plain words what you want to do")
    .max(100_000)
    .describe("The request in plain words. Its first 2,000 characters are read"),
  limit: z.int().min(1).max(20).optional().describe("By default 5, or 12 with `schemas`"),
  schemas: contextLimitsSchema.shape.schemas.describe(
    "So many tools come with their schemas, and the rest in `more`. By default, the run's limit",
  ),
  maxTokens: z
    .int()
    .positive()
    .optional()
    .describe("Whole tools are dropped from the end to fit, and one is always kept"),
  domain: z
    .string()
    .trim()
    .max(200)
    .optional()
    .describe("Only tools whose card has this domain, in any letter case"),
  state: z
    .string()
    .max(4000)
    .optional()
    .describe(
      "The situation in free text, such as `the invoice is unpaid`. Tools whose preconditions it meets rank higher, and those that it contradicts lower. It is not a filter",
    ),
});
export type SearchRequest = z.output<typeof searchRequestSchema>;

const unavailable = z
  .array(z.object({ id: z.string(), reason: z.string() }))
  .optional()
  .describe("Tools that the run may use and that would have matched, whose backend is down");

const briefToolSchema = agentToolSchema
  .pick({ id: true, sideEffect: true })
  .extend({ summary: z.string() });
export type BriefTool = z.output<typeof briefToolSchema>;

export const searchReplySchema = z.discriminatedUnion("status", [
  z.object({
    status: z.literal("ok"),
    tools: z.array(agentToolSchema),
    more: z
      .array(briefToolSchema)
      .optional()
      .describe("With `schemas`: the next best. Searching for an id gives its schema"),
    unavailable,
  }),
  z.object({
    status: z
      .literal("no_relevant_tool")
      .describe("No tool fits. The trace has the nearest misses"),
    tools: z.array(agentToolSchema).max(0),
    terms: z.array(z.string()).describe("The words that were searched for"),
    filters: z.object({ domain: z.string().optional(), state: z.string().optional() }),
    snapshotId: z.string(),
    hint: z
      .string()
      .optional()
      .describe("Set if the request is in another language than the tools"),
    language: z.string().optional().describe("With `hint`: the tools' language, in ISO 639-1"),
    unavailable,
  }),
  z.object({
    status: z
      .literal("fallback")
      .describe("No ranker works, so these are the agent's `fallback_tools`"),
    tools: z.array(agentToolSchema),
    unavailable,
  }),
]);
export type SearchReply = z.output<typeof searchReplySchema>;
