import { z } from "zod";
import { STAGES } from "@/lib/platform/errors";
import { followQuerySchema } from "@/lib/platform/follow";
import { timestampSchema } from "@/lib/platform/schemas";
import { rangeSchema } from "../activity";
import { CALL_OUTCOMES } from "./outcomes";

export const callEntrySchema = z.object({
  id: z.string().describe("Of this row. A call that is repeated has one `callId` and several rows"),
  at: timestampSchema.describe("When it ended, but never before the row ahead of it"),
  startedAt: timestampSchema,
  durationMs: z.number().optional().describe("Unset if its node was killed meanwhile"),
  tenantId: z.string(),
  userId: z.string(),
  tool: z.string().describe("An id. Without `source`, it is only what the caller typed"),
  source: z.string().optional(),
  version: z.int().optional().describe("Set if the run held the tool"),
  outcome: z.enum(CALL_OUTCOMES).describe("For a call that got no result, its error's code"),
  stage: z.enum(STAGES).describe("Where it ended"),
  httpStatus: z.int().optional().describe("What the backend answered"),
  callId: z.string().optional(),
  approvalId: z.string().optional(),
  runId: z.string().describe("Empty if an MCP caller was refused a run"),
  requestId: z.string().describe("With `runId`, where it is in a trace"),
  kind: z
    .enum(["agent", "playground", "eval"])
    .describe("Of its run; the release gate's are `eval`"),
  agent: z.string().optional(),
});
export type CallEntry = z.output<typeof callEntrySchema>;

const exact = z.string().max(1000).optional();

export const callsQuerySchema = z.strictObject({
  ...followQuerySchema.shape,
  limit: z.coerce.number().int().min(1).max(1000).default(100),
  order: z.enum(["oldest", "newest"]).default("oldest"),
  tenant: exact.describe("A whole id"),
  user: exact.describe("A whole id"),
  tool: exact.describe("A whole id"),
  source: exact.describe("A whole name"),
  run: exact.describe("A whole id"),
  outcome: z
    .enum([...CALL_OUTCOMES, "failed"])
    .optional()
    .describe("`failed` is all but `ok`, `replayed` and `approval_required`"),
});
export type CallsQuery = z.output<typeof callsQuerySchema>;

export const callsPageSchema = z.object({
  items: z.array(callEntrySchema),
  nextCursor: z
    .string()
    .optional()
    .describe("Always set when oldest first: ask again with it, also after an empty page"),
  expired: z
    .literal(true)
    .optional()
    .describe("Retention has removed rows that came after the cursor"),
});
export type CallsPage = z.output<typeof callsPageSchema>;

export const toolCallsQuerySchema = z.strictObject({
  range: rangeSchema.default("24h"),
  tool: exact.describe("An id"),
  source: exact,
  sort: z
    .enum(["calls", "errors", "refusals"])
    .default("calls")
    .describe("The tool with the most comes first"),
  limit: z.coerce.number().int().min(1).max(1000).default(50),
});
export type ToolCallsQuery = z.output<typeof toolCallsQuerySchema>;

export const toolCallsSchema = z.object({
  since: timestampSchema,
  total: z.int().describe("How many tools were called"),
  items: z.array(
    z.object({
      toolId: z.string(),
      calls: z.int(),
      errors: z
        .int()
        .describe(
          "Calls that failed at the execute stage: the backend's errors, outages and unknown outcomes",
        ),
      refusals: z.int().describe("Calls that failed before it"),
      latencyMs: z
        .object({ p50: z.number(), p95: z.number() })
        .nullable()
        .describe("Of the calls that reached it, within 10%"),
    }),
  ),
});
export type ToolCalls = z.output<typeof toolCallsSchema>;
