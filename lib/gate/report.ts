import { z } from "zod";
import { timestampSchema } from "@/lib/platform/schemas";
import { GATE_STAGES, METRIC_NAMES } from "./stages";

const status = z.enum(["passed", "failed", "skipped"]);
export type Status = z.output<typeof status>;

const metric = z.enum(METRIC_NAMES);
const metrics = z.partialRecord(metric, z.number());
export type Metrics = z.output<typeof metrics>;

const resultSchema = z.object({
  /** The same in each report, for the same case or integrity check. */
  key: z.string(),
  title: z.string(),
  status,
  /** Why it failed or was skipped, or a caution about a pass. */
  reason: z.string().optional(),
  /** Its trace. */
  runId: z.string().optional(),
  /** Its status in the previous report. */
  was: status.optional(),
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
  /** How many of its passes carry a caution, if any do. */
  cautions: z.int().optional(),
});
export type Link = z.output<typeof linkSchema>;

const stageReportSchema = linkSchema.extend({
  /** Why it failed or was skipped. */
  reason: z.string().optional(),
  /** What it was measured with. */
  note: z.string().optional(),
  metrics,
  checks: z.array(checkSchema),
  results: z.array(resultSchema),
  previous: z.object({ status, metrics }).optional(),
});
export type StageReport = z.output<typeof stageReportSchema>;

export const reportSummarySchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(["queued", "running", "done", "broken"]),
  /** True only once it is done and no stage has failed. */
  passed: z.boolean(),
  /** Why a broken run has no stages. */
  error: z.string().optional(),
  caseCount: z.int(),
  casesDone: z.int(),
  startedBy: z.string(),
  createdAt: timestampSchema,
  stages: z.array(linkSchema),
});
export type ReportSummary = z.output<typeof reportSummarySchema>;

export const reportSchema = reportSummarySchema.extend({
  stages: z.array(stageReportSchema),
  /** The last finished report with the same name, which `was` and each stage's `previous` quote. */
  previousId: z.string().optional(),
});
export type Report = z.output<typeof reportSchema>;
