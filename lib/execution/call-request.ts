import { z } from "zod";
import { approverSchema } from "@/lib/access/asker";
import { selectSchema } from "@/lib/platform/jmespath/compile";
import { jsonObjectSchema } from "@/lib/platform/schemas";

const maxTokens = z
  .int()
  .positive()
  .optional()
  .describe("The result's budget. By default, the run's `result_tokens`");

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
  select: selectSchema
    .optional()
    .describe("JMESPath over the JSON result, in place of an overlay's"),
  maxTokens,
});
export type CallRequest = z.output<typeof callRequestSchema>;

const resultSchema = z.object({
  content: z.array(jsonObjectSchema),
  structuredContent: z.unknown().optional(),
});

const answerSchema = z.object({
  status: z.enum(["ok", "tool_error"]),
  callId: z.string(),
  result: resultSchema,
  shortened: z
    .object({ resultId: z.string(), totalTokens: z.int() })
    .optional()
    .describe("The result was over its budget. Its last text block says what was left out"),
  projected: z
    .object({ resultId: z.string() })
    .optional()
    .describe("A projection left something out, and the whole result is kept"),
  warning: z.string().optional().describe("Names arguments that the tool's schema does not"),
  http: z
    .object({ status: z.int(), headers: z.record(z.string(), z.string()) })
    .optional()
    .describe(
      "From an OpenAPI source: its status, and its paging, location, etag and retry headers",
    ),
  replayed: z.literal(true).optional().describe("The stored answer for this idempotency key"),
});
export type Answer = z.output<typeof answerSchema>;

const awaitingApprovalSchema = z.object({
  status: z.literal("approval_required"),
  callId: z.string(),
  approvalId: z.string(),
  approver: approverSchema.describe("Whom the call waits for"),
  message: z.string(),
  approvalUrl: z
    .string()
    .optional()
    .describe("Where the user can confirm it, if users sign in to Toolcrib"),
});
export type AwaitingApproval = z.output<typeof awaitingApprovalSchema>;

export const callOutcomeSchema = z.union([answerSchema, awaitingApprovalSchema]);
export type CallOutcome = Answer | AwaitingApproval;

export const askOutcomeSchema = z.union([
  awaitingApprovalSchema,
  z.object({ status: z.literal("not_asked").describe("The call does not wait for its user") }),
]);
export type AskOutcome = z.output<typeof askOutcomeSchema>;

export const readRequestSchema = z.object({
  select: selectSchema.optional().describe("JMESPath over the whole JSON result"),
  offset: z
    .int()
    .min(0)
    .optional()
    .describe("A `nextOffset`, or so many items of a list or characters of a text"),
  maxTokens,
});
export const readResultSchema = readRequestSchema.extend({ resultId: z.string().min(1).max(100) });
export type ReadRequest = z.output<typeof readResultSchema>;

/** A run that does not list `read_result` names it in a call, where `select` stands beside the arguments. */
export function readAskedBy({ select, maxTokens, arguments: args }: CallRequest): object {
  return { ...args, select: args.select ?? select, maxTokens: args.maxTokens ?? maxTokens };
}

export const resultPageSchema = z.object({ result: resultSchema, nextOffset: z.int().optional() });
export type ResultPage = z.output<typeof resultPageSchema>;
