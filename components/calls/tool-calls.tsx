"use client";

import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import { RangeChoice, useRange } from "@/components/overview/range-choice";
import { Button } from "@/components/ui/button";
import { formatDuration, formatNumber, formatPercent } from "@/components/ui/format";
import { Toolbar } from "@/components/ui/page-layout";
import { StatTile } from "@/components/ui/stat-tile";
import { QueryState } from "@/components/ui/states";
import { LatestCalls } from "./call-log";

/** One tool's figures, for its own page. */
export function ToolCalls({ tool }: { tool: string }): ReactNode {
  const range = useRange();
  const figures = useApiQuery(
    "GET /api/v1/calls/tools",
    { query: { range, tool } },
    { keepPrevious: true },
  );
  const log = (outcome?: string): string =>
    urlOf("/calls", { query: { tool, outcome, since: figures.data?.since } });
  return (
    <div className="flex flex-col gap-3">
      <Toolbar>
        <RangeChoice />
        <Button asChild className="sm:ml-auto">
          <Link href={log()}>See all its calls</Link>
        </Button>
        <Button asChild>
          <Link href={log("failed")}>See those that failed</Link>
        </Button>
      </Toolbar>
      <QueryState query={figures}>
        {({ items: [own] }) => {
          const { calls = 0, errors = 0, refusals = 0, latencyMs } = own ?? {};
          const hint = (count: number, what: string): string =>
            count > 0 ? `${formatPercent(count / calls)} ${what}` : `None ${what}`;
          return (
            <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
              <StatTile label="Calls" value={formatNumber(calls)} hint="Refused ones included" />
              <StatTile
                label="Errors"
                value={formatNumber(errors)}
                hint={hint(errors, "failed at the backend")}
              />
              <StatTile
                label="Refused"
                value={formatNumber(refusals)}
                hint={hint(refusals, "stopped before being sent")}
              />
              <StatTile
                label="Median latency"
                value={latencyMs ? formatDuration(latencyMs.p50) : "–"}
                hint={latencyMs && `${formatDuration(latencyMs.p95)} at the 95th percentile`}
              />
            </div>
          );
        }}
      </QueryState>
      <h2 className="mt-2 font-semibold">Latest calls</h2>
      <LatestCalls tool={tool} />
    </div>
  );
}
