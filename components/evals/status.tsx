import { CircleCheck, CircleDashed, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/class-names";
import { formatCount, formatNumber } from "@/components/ui/format";
import type { Link, ReportSummary, Status } from "@/lib/gate/report";
import { cautionsIn } from "@/lib/gate/stages";

export const STATUSES = {
  passed: { label: "Passed", icon: CircleCheck, color: "text-ok" },
  failed: { label: "Failed", icon: CircleX, color: "text-danger" },
  skipped: { label: "Skipped", icon: CircleDashed, color: "text-muted" },
};

export function StatusIcon({ status, label }: { status: Status; label?: string }): ReactNode {
  const { icon: Icon, color } = STATUSES[status];
  const name = label ?? STATUSES[status].label;
  return (
    <span role="img" aria-label={name} title={name} className="inline-flex shrink-0">
      <Icon className={cn("size-4", color)} />
    </span>
  );
}

export function SmallChain({ stages }: { stages: Link[] }): ReactNode {
  return (
    <span className="inline-flex gap-1 align-middle">
      {stages.map(({ stage, status }) => (
        <StatusIcon key={stage} status={status} label={`${stage} ${status}`} />
      ))}
    </span>
  );
}

export function isRunning(report: Pick<ReportSummary, "status"> | undefined): boolean {
  return report?.status === "queued" || report?.status === "running";
}

export function ReportBadge({ report }: { report: ReportSummary }): ReactNode {
  if (isRunning(report)) {
    const progress = `${formatNumber(report.casesDone)} of ${formatNumber(report.caseCount)}`;
    return <Badge tone="accent">Running · {progress}</Badge>;
  }
  if (report.status === "broken") return <Badge tone="warn">Did not finish</Badge>;
  if (!report.passed) return <Badge tone="danger">Failed</Badge>;
  const cautions = cautionsIn(report.stages);
  if (cautions === 0) return <Badge tone="ok">Passed</Badge>;
  return <Badge tone="warn">Passed · {formatCount(cautions, "caution")}</Badge>;
}
