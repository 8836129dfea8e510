import type { Report, Result, StageReport, Status } from "@/lib/gate/report";
import { formatMetric, measuredOf, metricLabel } from "@/lib/gate/stages";
import { counted, oneLine, table } from "../output";

const MARKS: Record<Status, string> = { passed: "✓", failed: "✗", skipped: "-" };
const SHOWN_FAILURES = 20;

function metricsText({ metrics, previous }: StageReport): string {
  return measuredOf(metrics)
    .map(([metric, value]) => {
      const now = formatMetric(metric, value);
      const before = previous?.metrics[metric];
      // Latency differs every time, which would bury the changes that mean something.
      const was =
        before === undefined || metric === "latencyMs" ? now : formatMetric(metric, before);
      return `${metricLabel(metric)} ${now}${was === now ? "" : ` (was ${was})`}`;
    })
    .join(" · ");
}

function failureText({ title, reason = "", runId, was }: Result): string[] {
  return [
    `  ✗ ${oneLine(title, 120)}${was === "passed" ? " (newly failing)" : ""}`,
    `    ${oneLine(reason)}`,
    ...(runId ? [`    toolcrib trace ${runId}`] : []),
  ];
}

function detailText({ stage, status, reason, results }: StageReport): string[] {
  const failures = results.filter((result) => result.status === "failed");
  const fixed = results.filter((result) => result.status === "passed" && result.was === "failed");
  if (status !== "failed" && failures.length + fixed.length === 0) return [];
  const unshown = failures.length - SHOWN_FAILURES;
  return [
    "",
    status === "failed" ? `${stage} failed. ${reason}` : `${stage} is within its thresholds.`,
    ...failures.slice(0, SHOWN_FAILURES).flatMap(failureText),
    ...(unshown > 0 ? [`  and ${unshown} more, which --json lists`] : []),
    ...(fixed.length > 0 ? [`  ✓ ${fixed.length} fixed since the previous report`] : []),
  ];
}

export function gateText(report: Report, link: string): string {
  const { stages, passed, caseCount } = report;
  const chain = stages.map((one) => [
    `${MARKS[one.status]} ${one.stage}`,
    one.status,
    one.status === "skipped" ? (one.reason ?? "") : metricsText(one),
  ]);
  const skipped = stages.filter(({ status }) => status === "skipped").length;
  const caveat = skipped > 0 ? `, with ${counted(skipped, "stage")} skipped` : "";
  const verdict = `The gate ${passed ? "passed" : "failed"} on ${counted(caseCount, "case")}${caveat}.`;
  return [table(chain), ...stages.flatMap(detailText), "", `${verdict} ${link}`].join("\n");
}
