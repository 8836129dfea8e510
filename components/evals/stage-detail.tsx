"use client";

import Link from "next/link";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { runHref } from "@/components/shell/navigation";
import { Badge } from "@/components/ui/badge";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { cn } from "@/components/ui/class-names";
import { Pager } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { Segmented } from "@/components/ui/toggles";
import type { Result, StageReport } from "@/lib/gate/report";
import {
  formatBound,
  formatMetric,
  isCaution,
  measuredOf,
  metricLabel,
  QUESTIONS,
} from "@/lib/gate/stages";
import { changeOf } from "./chain";
import { StatusIcon } from "./status";
import { usePages } from "./use-pages";

const VIEWS = ["notable", "all"] as const;
const ORDER = { failed: 0, skipped: 1, passed: 2 };

function isNotable(result: Result): boolean {
  return Boolean(result.status !== "passed" || result.reason || changeOf(result));
}

function Metrics({ metrics, checks, previous }: StageReport): ReactNode {
  return (
    <dl className="grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-4 empty:hidden">
      {measuredOf(metrics).map(([metric, value]) => {
        const check = checks.find((one) => one.metric === metric);
        const now = formatMetric(metric, value);
        const was = formatMetric(metric, previous?.metrics[metric] ?? value);
        return (
          <div key={metric}>
            <dt className="text-muted text-xs">{metricLabel(metric)}</dt>
            <dd className="tabular-nums">
              <span className={cn("font-semibold text-lg", check?.met === false && "text-danger")}>
                {now}
              </span>
              {was !== now && <span className="text-muted text-xs"> was {was}</span>}
              {check && <span className="block text-muted text-xs">{formatBound(check)}</span>}
            </dd>
          </div>
        );
      })}
    </dl>
  );
}

function ResultRow({ result }: { result: Result }): ReactNode {
  const { title, status, reason, runId } = result;
  const change = changeOf(result);
  return (
    <li className="flex items-start gap-2.5 px-4 py-2.5">
      <span className="flex h-5 items-center">
        <StatusIcon status={status} />
      </span>
      <div className="wrap-anywhere min-w-0 flex-1">
        <p>
          <span className="mr-2 font-medium">{title}</span>
          {isCaution(result) && (
            <Badge tone="warn" className="mr-1">
              Caution
            </Badge>
          )}
          {change === "broken" && <Badge tone="danger">Newly failing</Badge>}
          {change === "fixed" && <Badge tone="ok">Fixed</Badge>}
        </p>
        {reason && <p className="text-muted">{reason}</p>}
      </div>
      {runId && (
        <Link
          href={runHref(runId)}
          prefetch={false}
          aria-label={`Trace of ${title}`}
          className="text-accent hover:underline"
        >
          Trace
        </Link>
      )}
    </li>
  );
}

export function StageDetail({ stage: report }: { stage: StageReport }): ReactNode {
  const { stage, status, reason, note, results } = report;
  const notable = results.filter(isNotable).sort((a, b) => ORDER[a.status] - ORDER[b.status]);
  const [view, setView] = useQueryState("show", parseAsStringLiteral(VIEWS).withDefault("notable"));
  const canNarrow = notable.length > 0 && notable.length < results.length;
  const shown = canNarrow && view === "notable" ? notable : results;
  const { rows, paging } = usePages(shown, `${stage}Page`);
  const views = [
    { value: "notable", label: `Worth a look · ${formatNumber(notable.length)}` },
    { value: "all", label: `All · ${formatNumber(results.length)}` },
  ] as const;
  return (
    <Section
      flush
      title={stage.replace(/^./, (first) => first.toUpperCase())}
      description={`${QUESTIONS[stage]} ${note ?? ""}`}
      actions={
        canNarrow && <Segmented label="Show" value={view} options={views} onChange={setView} />
      }
    >
      <div className="flex flex-col gap-4 p-4">
        {reason && <Callout tone={status === "failed" ? "danger" : "neutral"}>{reason}</Callout>}
        <Metrics {...report} />
      </div>
      <ul aria-label="Results" className="divide-y border-t empty:hidden">
        {rows.map((result) => (
          <ResultRow key={`${result.key} ${result.runId}`} result={result} />
        ))}
      </ul>
      <Pager paging={paging} total={shown.length} />
    </Section>
  );
}
