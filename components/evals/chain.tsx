import type { ReactNode } from "react";
import { cn } from "@/components/ui/class-names";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { Result, StageReport } from "@/lib/gate/report";
import { formatMetric, type GateStage, metricLabel } from "@/lib/gate/stages";
import { STATUSES, StatusIcon } from "./status";

export function changeOf({ status, was }: Result): "broken" | "fixed" | undefined {
  if (status === "failed" && was && was !== "failed") return "broken";
  return status === "passed" && was === "failed" ? "fixed" : undefined;
}

function headline({ status, metrics, checks, results }: StageReport): string {
  if (status === "skipped" || results.length === 0) return "Not measured";
  const missed = checks.find(({ met }) => !met)?.metric;
  const metric = missed ?? (["recall", "accuracy"] as const).find((name) => name in metrics);
  if (metric && metric !== "failed" && metric !== "problems") {
    return `${metricLabel(metric)} ${formatMetric(metric, metrics[metric] ?? 0)}`;
  }
  const passed = results.filter((result) => result.status === "passed").length;
  return `${formatNumber(passed)} of ${formatNumber(results.length)} passed`;
}

function difference({ status, previous, results }: StageReport): string {
  if (!previous) return "";
  const count = (change: string): number =>
    results.filter((one) => changeOf(one) === change).length;
  const parts = [
    count("broken") > 0 && `${formatNumber(count("broken"))} newly failing`,
    count("fixed") > 0 && `${formatNumber(count("fixed"))} fixed`,
  ].filter(Boolean);
  if (parts.length > 0) return parts.join(", ");
  return previous.status === status ? "As before" : `${STATUSES[previous.status].label} before`;
}

interface ChainProps {
  stages: StageReport[];
  open: GateStage;
  onOpen: (stage: GateStage) => void;
}

export function Chain({ stages, open, onOpen }: ChainProps): ReactNode {
  return (
    <ol aria-label="Stages" className="grid grid-cols-2 gap-2 sm:grid-cols-3 xl:grid-cols-6">
      {stages.map((one) => (
        <li key={one.stage} className="flex min-w-0">
          <button
            type="button"
            aria-pressed={one.stage === open}
            onClick={() => onOpen(one.stage)}
            className={cn(
              "flex w-full flex-col gap-1 rounded-lg border bg-surface px-3 py-2.5 text-left",
              "hover:border-line-strong aria-pressed:border-accent aria-pressed:ring-1 aria-pressed:ring-accent",
            )}
          >
            <span className="flex items-center gap-2 font-semibold capitalize">
              <StatusIcon status={one.status} /> {one.stage}
            </span>
            <span className={one.status === "failed" ? "text-danger" : "text-muted"}>
              {headline(one)}
            </span>
            {one.cautions && (
              <span className="text-warn text-xs">{formatCount(one.cautions, "caution")}</span>
            )}
            <span className="text-muted text-xs empty:hidden">{difference(one)}</span>
          </button>
        </li>
      ))}
    </ol>
  );
}
