"use client";

import { ArrowLeftRight, Download, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useApiPages } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import type { Item } from "@/components/api/routes";
import { runHref } from "@/components/shell/navigation";
import { labelOf } from "@/components/trace/outcomes";
import { Badge, StatusDot, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatDateTime, formatDuration } from "@/components/ui/format";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { CallFilters, useCallFilters } from "./call-filters";

type Call = Item<"GET /api/v1/calls">;

const TONES: Partial<Record<Call["outcome"], Tone>> = {
  ok: "ok",
  replayed: "neutral",
  approval_required: "warn",
};

const clock = new Intl.DateTimeFormat("en", {
  month: "short",
  day: "numeric",
  hour: "2-digit",
  minute: "2-digit",
  second: "2-digit",
  hourCycle: "h23",
});

function Caller({ call: { userId, tenantId, kind } }: { call: Call }): ReactNode {
  return (
    <span className="wrap-anywhere">
      {userId} <span className="text-muted">at {tenantId}</span>{" "}
      {kind !== "agent" && <Badge className="ml-1 capitalize">{kind}</Badge>}
    </span>
  );
}

function Time({ at }: { at: string }): ReactNode {
  return (
    <time dateTime={at} title={formatDateTime(at)} className="whitespace-nowrap text-muted">
      {clock.format(new Date(at))}
    </time>
  );
}

const COLUMNS: Column<Call>[] = [
  {
    header: "Tool",
    cell: (call) => (
      <>
        <Id className="wrap-anywhere">{call.tool || "(none named)"}</Id>
        <span className="flex flex-col text-xs md:hidden">
          <Caller call={call} />
          <Time at={call.at} />
        </span>
      </>
    ),
  },
  { header: "User", hideBelow: "md", cell: (call) => <Caller call={call} /> },
  {
    header: "Agent",
    hideBelow: "xl",
    cell: ({ agent }) => (agent ? <Id>{agent}</Id> : <span className="text-muted">None</span>),
  },
  {
    header: "Outcome",
    cell: ({ outcome, httpStatus }) => (
      <span className="flex flex-wrap items-baseline gap-x-2">
        <StatusDot tone={TONES[outcome] ?? "danger"}>{labelOf(outcome)}</StatusDot>
        {httpStatus && <span className="text-muted text-xs tabular-nums">HTTP {httpStatus}</span>}
      </span>
    ),
  },
  {
    header: "Took",
    align: "right",
    hideBelow: "lg",
    className: "whitespace-nowrap text-muted",
    cell: ({ durationMs }) => (durationMs === undefined ? "–" : formatDuration(durationMs)),
  },
  { header: "When", align: "right", hideBelow: "md", cell: ({ at }) => <Time at={at} /> },
];

/** Someone who was refused a run has no trace. The directory says why. */
function hrefOf({ runId, requestId, tenantId }: Call): string {
  return runId === ""
    ? urlOf("/directory", { query: { q: tenantId } })
    : urlOf(runHref(runId), { query: { request: requestId } });
}

export function CallLog(): ReactNode {
  const [filters] = useCallFilters();
  const query = useDebounced(filters, 250);
  const calls = useApiPages("GET /api/v1/calls", {
    query: { ...query, order: "newest", limit: 50 },
  });
  const actions = (
    <>
      <Button pending={calls.isRefetching} onClick={() => calls.refetch()}>
        Refresh
      </Button>
      {calls.isError ? (
        <Button disabled>
          <Download /> Export CSV
        </Button>
      ) : (
        <Button asChild>
          <a download href={urlOf("/api/v1/calls/export", { query: filters })}>
            <Download /> Export CSV
          </a>
        </Button>
      )}
    </>
  );
  return (
    <div className="flex flex-col gap-5">
      <CallFilters actions={actions} />
      <QueryTable
        label="Calls"
        query={calls}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        rowHref={hrefOf}
        empty={
          Object.values(query).some(Boolean) ? (
            <EmptyState icon={SearchX} title="No call matches">
              A tenant, user or tool must be given by its whole id. Check them, or clear a filter.
            </EmptyState>
          ) : (
            <EmptyState icon={ArrowLeftRight} title="No calls yet">
              Each call appears here as it ends, also if it was refused. Connect an agent, or make
              one in the playground.
            </EmptyState>
          )
        }
      />
    </div>
  );
}
