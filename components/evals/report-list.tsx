"use client";

import { ClipboardCheck } from "lucide-react";
import type { ReactNode } from "react";
import { useApiPages } from "@/components/api/hooks";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState } from "@/components/ui/states";
import type { ReportSummary } from "@/lib/gate/report";
import { reportHref } from "./links";
import { isRunning, ReportBadge, SmallChain } from "./status";

const COLUMNS: Column<ReportSummary>[] = [
  { header: "Report", className: "wrap-anywhere font-medium", cell: ({ name }) => name },
  { header: "Result", cell: (report) => <ReportBadge report={report} /> },
  { header: "Stages", hideBelow: "sm", cell: ({ stages }) => <SmallChain stages={stages} /> },
  { header: "Cases", align: "right", hideBelow: "md", cell: (one) => formatNumber(one.caseCount) },
  { header: "By", hideBelow: "lg", className: "text-muted", cell: ({ startedBy }) => startedBy },
  {
    header: "Started",
    className: "text-muted",
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
];

export function ReportList({ name }: { name?: string }): ReactNode {
  const reports = useApiPages(
    "GET /api/v1/evals",
    { query: { name, limit: 20 } },
    { refetchInterval: ({ state }) => (state.data?.items.some(isRunning) ? 1000 : false) },
  );
  return (
    <QueryTable
      label="Reports"
      query={reports}
      columns={COLUMNS}
      rowKey={({ id }) => id}
      rowHref={({ id }) => reportHref(id)}
      empty={
        <EmptyState icon={ClipboardCheck} title="No reports yet">
          Run a dataset here, or a file from your CI with <code>toolcrib eval FILE</code>.
        </EmptyState>
      }
    />
  );
}
