import { z } from "zod";
import { jsonObjectSchema } from "@/lib/platform/schemas";

export const callRequestSchema = z.object({
  tool: z.string().min(1).max(1000).describe("An id or a name"),
  version: z.int().optional().describe("Refuse unless the run holds this version"),
  arguments: jsonObjectSchema.default({}),
  idempotencyKey: z
    .string()
    .min(1)
    .max(1000)
    .optional()
    .describe("A write is dispatched at most once for this key, within 24 hours"),
});
export type CallRequest = z.output<typeof callRequestSchema>;

const answerSchema = z.object({
  status: z.enum(["ok", "tool_error"]),
  callId: z.string(),
  result: z.object({
    content: z.array(jsonObjectSchema),
    structuredContent: z.unknown().optional(),
  }),
  http: z
    .object({ status: z.int(), headers: z.record(z.string(), z.string()) })
    .optional()
    .describe(
      "From an OpenAPI source: its status, and its paging, location, etag and retry headers",
    ),
  replayed: z.literal(true).optional(),
});
export type Answer = z.output<typeof answerSchema>;

const awaitingApprovalSchema = z.object({
  status: z.literal("approval_required"),
  callId: z.string(),
  approvalId: z.string(),
  message: z.string(),
});
export type AwaitingApproval = z.output<typeof awaitingApprovalSchema>;

export const callOutcomeSchema = z.union([answerSchema, awaitingApprovalSchema]);
export type CallOutcome = Answer | AwaitingApproval;
