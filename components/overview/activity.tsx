"use client";

import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { Card } from "@/components/ui/card";
import { formatCompact, formatDuration, formatNumber, formatPercent } from "@/components/ui/format";
import { StatTile } from "@/components/ui/stat-tile";
import { LoadingState, QueryState } from "@/components/ui/states";
import { STAGES, type Stage } from "@/lib/platform/errors";
import { RangeChoice, useRange } from "./range-choice";
import { ResultCosts } from "./result-costs";
import { type Series, TimeChart } from "./time-chart";

type Activity = Reply<"GET /api/v1/activity">;
type Figures = Activity["total"];

const STAGE_COLOURS: Record<Stage, string> = {
  identify: "text-fg/70",
  snapshot: "text-muted/60",
  search: "text-accent/40",
  hydrate: "text-danger/40",
  select: "text-accent-solid",
  authorize: "text-warn-solid",
  execute: "text-danger-solid",
};

export function AgentActivity(): ReactNode {
  const range = useRange();
  const activity = useApiQuery(
    "GET /api/v1/activity",
    { query: { range } },
    { keepPrevious: true, refetchInterval: 15_000 },
  );
  const loading = (
    <Card>
      <LoadingState />
    </Card>
  );
  return (
    <section aria-label="Activity" className="flex flex-col gap-3">
      <div className="flex items-end justify-between gap-4">
        <div>
          <h2 className="font-semibold text-base">Activity</h2>
          <p className="text-muted text-xs">Agents’ runs, without the playground and evals.</p>
        </div>
        <RangeChoice />
      </div>
      <QueryState query={activity} loading={loading}>
        {(data) => (
          <>
            <Totals total={data.total} />
            <Charts activity={data} />
            <ResultCosts costs={data.costliestResults} />
          </>
        )}
      </QueryState>
    </section>
  );
}

function Totals({ total }: { total: Figures }): ReactNode {
  const { runs, searches, emptySearches, calls, denials, tokensInAll, tokensSent } = total;
  const per = (part: number, whole: number, say: (share: number) => string): string =>
    whole === 0 ? "None in this range" : say(part / whole);
  return (
    <div className="grid grid-cols-2 gap-3 lg:grid-cols-4">
      <StatTile
        label="Runs"
        value={formatNumber(runs)}
        hint={per(searches, runs, (share) => `${share.toFixed(1)} searches a run`)}
      />
      <StatTile
        label="Searches"
        value={formatNumber(searches)}
        hint={per(emptySearches, searches, (share) => `${formatPercent(share)} found nothing`)}
      />
      <StatTile
        label="Calls"
        value={formatNumber(calls)}
        hint={per(denials.execute, calls, (share) => `${formatPercent(share)} failed`)}
      />
      <StatTile
        label="Tokens saved, estimated"
        value={formatCompact(tokensInAll - tokensSent)}
        hint={`${formatCompact(tokensSent)} sent, against ${formatCompact(tokensInAll)} for every eligible definition`}
      />
    </div>
  );
}

function Charts({ activity: { points, total, stepSeconds } }: { activity: Activity }): ReactNode {
  const series = (
    label: string,
    colour: string,
    pick: (figures: Figures) => number | undefined,
  ): Series => ({
    label,
    colour,
    values: points.map((point) => pick(point) ?? null),
    overall: pick(total) ?? null,
  });
  const clock = new Intl.DateTimeFormat("en", {
    ...(stepSeconds > 3600 && { month: "short", day: "numeric" }),
    ...(stepSeconds < 86_400 && { hour: "2-digit", minute: "2-digit", hourCycle: "h23" }),
  });
  const time = {
    starts: points.map(({ start }) => start),
    formatStart: (start: string) => clock.format(new Date(start)),
  };
  const latency = (field: "searchMs" | "executeMs"): Series[] => [
    series("Median", "text-accent-solid", (figures) => figures[field]?.p50),
    series("95th percentile", "text-muted/70", (figures) => figures[field]?.p95),
  ];
  return (
    <div className="grid gap-3 md:grid-cols-2">
      <TimeChart
        {...time}
        title="Searches"
        kind="bars"
        format={formatCompact}
        empty="No searches in this range"
        series={[
          series("Answered", "text-accent-solid", (at) => at.searches - at.emptySearches),
          series("Found nothing", "text-warn-solid", (at) => at.emptySearches),
        ]}
      />
      <TimeChart
        {...time}
        title="Denials and failures by stage"
        kind="bars"
        format={formatCompact}
        empty="Nothing was refused in this range"
        series={STAGES.filter((stage) => total.denials[stage] > 0).map((stage) =>
          series(stage, STAGE_COLOURS[stage], (at) => at.denials[stage]),
        )}
      />
      <TimeChart
        {...time}
        title="Search latency"
        kind="lines"
        format={formatDuration}
        empty="No searches in this range"
        series={latency("searchMs")}
      />
      <TimeChart
        {...time}
        title="Backend latency"
        kind="lines"
        format={formatDuration}
        empty="No calls in this range"
        series={latency("executeMs")}
      />
    </div>
  );
}
