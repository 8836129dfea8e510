import { z } from "zod";
import { timestampSchema } from "@/lib/platform/schemas";
import { GATE_STAGES, METRIC_NAMES } from "./stages";

const status = z.enum(["passed", "failed", "skipped"]);
export type Status = z.output<typeof status>;

const metric = z.enum(METRIC_NAMES);
const metrics = z.partialRecord(metric, z.number());
export type Metrics = z.output<typeof metrics>;

const resultSchema = z.object({
  key: z.string().describe("The same in each report, for the same case or integrity check"),
  title: z.string(),
  status,
  reason: z.string().optional().describe("Why it failed or was skipped, or a caution about a pass"),
  runId: z.string().optional().describe("Its trace"),
  was: status.optional().describe("Its status in the previous report"),
});
export type Result = z.output<typeof resultSchema>;

const checkSchema = z.object({
  metric,
  bound: z.enum(["min", "max"]),
  limit: z.number(),
  met: z.boolean(),
});
export type Check = z.output<typeof checkSchema>;

const linkSchema = z.object({
  stage: z.enum(GATE_STAGES),
  status,
  cautions: z.int().optional().describe("How many of its passes carry a caution, if any do"),
});
export type Link = z.output<typeof linkSchema>;

const stageReportSchema = linkSchema.extend({
  reason: z.string().optional().describe("Why it failed or was skipped"),
  note: z.string().optional().describe("What it was measured with"),
  metrics,
  checks: z.array(checkSchema),
  results: z.array(resultSchema),
  previous: z.object({ status, metrics }).optional(),
});
export type StageReport = z.output<typeof stageReportSchema>;

export const reportSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z
    .enum(["queued", "running", "done", "broken"])
    .describe("`broken` if it could not finish, or no node took it up within five minutes"),
  passed: z.boolean().describe("True only once it is done and no stage has failed"),
  error: z.string().optional().describe("Why a broken run has no stages"),
  caseCount: z.int(),
  casesDone: z.int(),
  startedBy: z.string(),
  createdAt: timestampSchema,
  stages: z.array(linkSchema),
});
export type ReportSummary = z.output<typeof reportSummarySchema>;

export const reportSchema = reportSummarySchema.extend({
  stages: z.array(stageReportSchema),
  previousId: z
    .string()
    .optional()
    .describe(
      "The last finished report with the same name, which `was` and each stage's `previous` quote",
    ),
});
export type Report = z.output<typeof reportSchema>;
