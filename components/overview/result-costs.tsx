import type { ReactNode } from "react";
import { overlayHref } from "@/components/shell/navigation";
import { Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import type { ResultCost } from "@/lib/traces/activity";

function columnsFor(mostSent: number): Column<ResultCost>[] {
  return [
    { header: "Tool", cell: ({ toolId }) => <Id>{toolId}</Id> },
    {
      header: "Calls",
      align: "right",
      hideBelow: "sm",
      cell: ({ results }) => formatNumber(results),
    },
    {
      header: "Tokens sent",
      align: "right",
      cell: ({ tokensSent }) => (
        <span className="flex items-center justify-end gap-3">
          <span className="h-1.5 w-28 rounded-full bg-subtle max-lg:hidden">
            <span
              className="block h-full min-w-1 rounded-full bg-accent"
              style={{ width: `${(tokensSent / (mostSent || 1)) * 100}%` }}
            />
          </span>
          <span className="font-medium" style={{ minWidth: `${formatNumber(mostSent).length}ch` }}>
            {formatNumber(tokensSent)}
          </span>
        </span>
      ),
    },
    {
      header: "Per result",
      align: "right",
      // It has none if the range holds only reads of an earlier result.
      cell: ({ tokensSent, results }) =>
        results > 0 && formatNumber(Math.round(tokensSent / results)),
    },
    {
      header: "Shortened",
      align: "right",
      hideBelow: "md",
      cell: ({ shortened }) => (
        <span className={shortened ? undefined : "text-muted"}>{formatNumber(shortened)}</span>
      ),
    },
    {
      header: "If sent whole",
      align: "right",
      hideBelow: "md",
      className: "text-muted",
      cell: ({ tokensWhole }) => formatNumber(tokensWhole),
    },
  ];
}

export function ResultCosts({ costs }: { costs: ResultCost[] }): ReactNode {
  return (
    <Section
      flush
      title="Costliest results"
      description="Estimated tokens, later reads included. Open a tool to give it a default projection in its overlay."
    >
      {costs[0] ? (
        <DataTable
          label="Costliest results"
          columns={columnsFor(costs[0].tokensSent)}
          rows={costs}
          rowKey={({ toolId }) => toolId}
          rowHref={({ toolId }) => overlayHref(toolId)}
        />
      ) : (
        <p className="px-4 py-8 text-center text-muted">No results in this range</p>
      )}
    </Section>
  );
}
