import type { Report, Result, StageReport, Status } from "@/lib/gate/report";
import { cautionsIn, formatMetric, isCaution, measuredOf, metricLabel } from "@/lib/gate/stages";
import { counted, oneLine, table } from "../output";

const MARKS: Record<Status, string> = { passed: "✓", failed: "✗", skipped: "-" };
const SHOWN_RESULTS = 20;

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

function resultText({ title, status, reason = "", runId, was }: Result): string[] {
  const isNew = status === "failed" && was === "passed";
  return [
    `  ${status === "failed" ? "✗" : "!"} ${oneLine(title, 120)}${isNew ? " (newly failing)" : ""}`,
    `    ${status === "failed" ? "" : "Caution: "}${oneLine(reason)}`,
    ...(runId ? [`    toolcrib trace ${runId}`] : []),
  ];
}

function listText(results: Result[]): string[] {
  const unshown = results.length - SHOWN_RESULTS;
  return [
    ...results.slice(0, SHOWN_RESULTS).flatMap(resultText),
    ...(unshown > 0 ? [`  and ${unshown} more, which --json lists`] : []),
  ];
}

function detailText({ stage, status, reason, results }: StageReport): string[] {
  const failures = results.filter((result) => result.status === "failed");
  const cautions = results.filter(isCaution);
  const fixed = results.filter((result) => result.status === "passed" && result.was === "failed");
  if (status !== "failed" && failures.length + cautions.length + fixed.length === 0) return [];
  return [
    "",
    status === "failed" ? `${stage} failed. ${reason}` : `${stage} is within its thresholds.`,
    ...listText(failures),
    ...listText(cautions),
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
  const cautions = cautionsIn(stages);
  const caveats = [
    skipped > 0 && `${counted(skipped, "stage")} skipped`,
    cautions > 0 && counted(cautions, "caution"),
  ].filter(Boolean);
  const caveat = caveats.length > 0 ? `, with ${caveats.join(" and ")}` : "";
  const verdict = `The gate ${passed ? "passed" : "failed"} on ${counted(caseCount, "case")}${caveat}.`;
  return [table(chain), ...stages.flatMap(detailText), "", `${verdict} ${link}`].join("\n");
}
