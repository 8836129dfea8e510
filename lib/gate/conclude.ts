import type { Check, Metrics, Result, StageReport } from "./report";
import {
  formatBound,
  formatMetric,
  type GateStage,
  isCaution,
  type Metric,
  metricLabel,
} from "./stages";

/** What a stage makes of one case. */
export type Verdict = Pick<Result, "status" | "reason">;

export type Limit = [metric: Metric, bound: Check["bound"], limit: number | undefined];

interface Measurement {
  stage: GateStage;
  results: Result[];
  metrics: Metrics;
  limits: Limit[];
  /** Why it is skipped if it has no results. */
  idle?: string;
  note?: string;
}

export function verdictOf(faults: (string | false | undefined)[]): Verdict {
  const reason = faults.filter(Boolean).join(" ");
  return reason ? { status: "failed", reason } : { status: "passed" };
}

export function mean(values: (number | boolean | undefined)[]): number | undefined {
  const known = values.filter((value) => value !== undefined).map(Number);
  return known.length > 0 ? known.reduce((sum, value) => sum + value) / known.length : undefined;
}

export function tally(results: Result[]): Metrics {
  const count = (wanted: Result["status"]): number =>
    results.filter(({ status }) => status === wanted).length;
  if (results.length === 0) return {};
  return {
    cases: results.length,
    failed: count("failed"),
    notMeasured: count("skipped") || undefined,
  };
}

function checksOf({ metrics, limits }: Measurement): Check[] {
  return limits.flatMap(([metric, bound, limit]) => {
    const value = metrics[metric];
    if (value === undefined || limit === undefined) return [];
    return { metric, bound, limit, met: bound === "min" ? value >= limit : value <= limit };
  });
}

/** A stage passes only if all of it was measured. What was measured can still fail it. */
export function conclude(measurement: Measurement): StageReport {
  const { stage, results, metrics, idle, note } = measurement;
  const checks = checksOf(measurement);
  const cautions = results.filter(isCaution).length || undefined;
  const report = { metrics, checks, results, note, cautions };
  const missed = checks
    .filter(({ met }) => !met)
    .map((check) => {
      const value = formatMetric(check.metric, metrics[check.metric] ?? 0);
      return `${metricLabel(check.metric)}: ${value}, and must be ${formatBound(check)}.`;
    });
  if (missed.length > 0) return { stage, status: "failed", reason: missed.join(" "), ...report };
  if (results.length === 0) return { stage, status: "skipped", reason: idle, ...report };
  const skipped = results.filter(({ status }) => status === "skipped");
  if (skipped.length === 0) return { stage, status: "passed", ...report };
  const reason = `${skipped.length} of ${results.length} could not be measured. ${skipped[0]?.reason}`;
  return { stage, status: "skipped", reason, ...report };
}
