"use client";

import { ArrowLeftRight, Download, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { useApiPages, useApiQuery } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import type { Item } from "@/components/api/routes";
import { runHref } from "@/components/shell/navigation";
import { useMayName } from "@/components/shell/operator";
import { labelOf } from "@/components/trace/outcomes";
import { Badge, StatusDot, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, NO_ROWS, QueryTable } from "@/components/ui/data-table";
import { trimmed } from "@/components/ui/filters";
import { formatDuration } from "@/components/ui/format";
import { LogTime } from "@/components/ui/log-time";
import { RefreshButton } from "@/components/ui/refresh-button";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { CallFilters, useCallFilters } from "./call-filters";

type Call = Item<"GET /api/v1/calls">;

const TONES: Partial<Record<Call["outcome"], Tone>> = {
  ok: "ok",
  replayed: "neutral",
  approval_required: "warn",
};

function Caller({ call: { userId, tenantId, kind } }: { call: Call }): ReactNode {
  return (
    <span className="wrap-anywhere">
      {userId} <span className="text-muted">at {tenantId}</span>{" "}
      {kind !== "agent" && <Badge className="ml-1 capitalize">{kind}</Badge>}
    </span>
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
          <LogTime at={call.at} />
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
  { header: "When", align: "right", hideBelow: "md", cell: ({ at }) => <LogTime at={at} /> },
];

/** Someone who was refused a run has no trace. The directory says why. */
function hrefOf({ runId, requestId, tenantId }: Call): string {
  return runId === ""
    ? urlOf("/directory", { query: { q: tenantId } })
    : urlOf(runHref(runId), { query: { request: requestId } });
}

export function LatestCalls({ tool }: { tool: string }): ReactNode {
  const calls = useApiQuery("GET /api/v1/calls", { query: { tool, order: "newest", limit: 10 } });
  return (
    <QueryTable
      label="Latest calls"
      query={calls}
      columns={COLUMNS}
      rowKey={({ id }) => id}
      rowHref={hrefOf}
      empty={
        <EmptyState icon={ArrowLeftRight} title="No call of this tool is in the log">
          Make one in the playground, and it appears here.
        </EmptyState>
      }
    />
  );
}

export function CallLog(): ReactNode {
  const [filters] = useCallFilters();
  const query = trimmed(useDebounced(filters, 250));
  const enabled = useMayName(query.tool);
  const calls = useApiPages(
    "GET /api/v1/calls",
    {
      query: { ...query, order: "newest", limit: 50 },
    },
    { enabled },
  );
  const actions = (
    <>
      <RefreshButton query={calls} />
      {calls.isError || !enabled ? (
        <Button disabled>
          <Download /> Export CSV
        </Button>
      ) : (
        <Button asChild>
          <a download href={urlOf("/api/v1/calls/export", { query: trimmed(filters) })}>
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
        query={enabled ? calls : NO_ROWS}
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
