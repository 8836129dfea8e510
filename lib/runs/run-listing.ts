import { z } from "zod";
import { STAGES } from "@/lib/platform/errors";
import { pageQuerySchema } from "@/lib/platform/page";
import { labelSchema, timestampSchema } from "@/lib/platform/schemas";
import { runKindSchema } from "./read-trace";

export const runsQuerySchema = pageQuerySchema.extend({
  tenant: labelSchema.optional(),
  user: labelSchema.optional(),
  agent: labelSchema.optional(),
  tool: z
    .string()
    .max(1000)
    .optional()
    .describe("The id of a tool that a call named, even one that was refused"),
  stage: z
    .enum([...STAGES, "any"])
    .optional()
    .describe("A stage that refused or failed; with `tool`, in a call of that tool"),
  kind: runKindSchema.optional().describe("Unless given, every kind but `eval`"),
});
export type RunsQuery = z.output<typeof runsQuerySchema>;

export const runSummarySchema = z.object({
  id: z.string(),
  kind: runKindSchema,
  tenantId: z.string(),
  userId: z.string(),
  agent: z.string().nullable(),
  workflow: z.string().nullable(),
  eligibleCount: z.int().optional().describe("Not told to a caller who is limited to sources"),
  createdAt: timestampSchema,
  searches: z.int(),
  emptySearches: z.int(),
  outageSearches: z
    .int()
    .describe("The empty searches whose matches were at a backend that was down"),
  calls: z.int(),
  refusals: z.int().describe("Searches and calls that were refused or failed"),
  failingStages: z.array(z.enum(STAGES)),
  unusedApprovals: z
    .array(z.enum(["pending", "approved", "denied", "expired"]))
    .describe("The states of its approvals whose calls have not been sent, each once"),
});
export type RunSummary = z.output<typeof runSummarySchema>;
