"use client";

import { Activity, SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApiPages } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import type { Item } from "@/components/api/routes";
import { runHref } from "@/components/shell/navigation";
import { useMayName } from "@/components/shell/operator";
import { Allowed } from "@/components/ui/allowed";
import { Badge, StatusDot, type Tone } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, NO_ROWS, QueryTable } from "@/components/ui/data-table";
import { trimmed } from "@/components/ui/filters";
import { formatCount, formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RefreshButton } from "@/components/ui/refresh-button";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { RunFilters, useRunFilters } from "./run-filters";

type Run = Item<"GET /api/v1/runs">;

function countColumn(
  header: string,
  field: "eligibleCount" | "searches" | "calls" | "refusals",
): Column<Run> {
  return {
    header,
    align: "right",
    hideBelow: field === "eligibleCount" ? "xl" : "md",
    cell: ({ [field]: count }) => (
      <span className={count ? undefined : "text-muted"}>
        {count === undefined ? "–" : formatNumber(count)}
      </span>
    ),
  };
}

const COLUMNS: Column<Run>[] = [
  {
    header: "User",
    cell: ({ userId, tenantId, kind }) => (
      <span className="wrap-anywhere">
        <span className="font-medium">{userId}</span>{" "}
        <span className="text-muted">at {tenantId}</span>{" "}
        {kind !== "agent" && <Badge className="ml-1 capitalize">{kind}</Badge>}
      </span>
    ),
  },
  {
    header: "Agent",
    hideBelow: "sm",
    cell: ({ agent }) => (agent ? <Id>{agent}</Id> : <span className="text-muted">None</span>),
  },
  {
    header: "Workflow",
    hideBelow: "xl",
    className: "wrap-anywhere text-muted",
    cell: ({ workflow }) => workflow,
  },
  { header: "Outcome", cell: (run) => <Outcome run={run} /> },
  countColumn("Eligible", "eligibleCount"),
  countColumn("Searches", "searches"),
  countColumn("Calls", "calls"),
  countColumn("Refusals", "refusals"),
  {
    header: "Started",
    align: "right",
    className: "text-muted",
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
];

const APPROVALS: [Run["unusedApprovals"][number], string][] = [
  ["pending", "Waiting for approval"],
  ["approved", "Approved, not yet sent"],
  ["denied", "Approval denied"],
  ["expired", "Approval expired"],
];

/** What went wrong or is unfinished, worst first. */
function troublesOf(run: Run): { tone: Tone; text: string }[] {
  const { failingStages, unusedApprovals, emptySearches, outageSearches } = run;
  const troubles: { tone: Tone; text: string }[] = [];
  if (failingStages.length > 0) {
    troubles.push({ tone: "danger", text: `Failed at ${failingStages.join(", ")}` });
  }
  const approval = APPROVALS.find(([status]) => unusedApprovals.includes(status));
  if (approval) troubles.push({ tone: "warn", text: approval[1] });
  if (troubles.length > 0 || emptySearches === 0) return troubles;
  const empty = formatCount(emptySearches, "empty search", "empty searches");
  return [{ tone: "warn", text: outageSearches > 0 ? "A backend was down" : empty }];
}

function Outcome({ run }: { run: Run }): ReactNode {
  const troubles = troublesOf(run);
  if (troubles.length > 0) {
    return (
      <span className="flex flex-wrap gap-x-4">
        {troubles.map(({ tone, text }) => (
          <StatusDot key={text} tone={tone} className="whitespace-normal">
            {text}
          </StatusDot>
        ))}
      </span>
    );
  }
  return run.searches + run.calls > 0 ? (
    <StatusDot tone="ok">No failures</StatusDot>
  ) : (
    <StatusDot className="text-muted">Unused</StatusDot>
  );
}

export function Runs(): ReactNode {
  const [filters] = useRunFilters();
  const query = trimmed(useDebounced(filters, 250));
  const enabled = useMayName(query.tool);
  const runs = useApiPages("GET /api/v1/runs", { query }, { enabled });
  // A count that stopped at its limit is not the total.
  const data = runs.data?.totalIsExact === false ? { items: runs.data.items } : runs.data;
  return (
    <Page>
      <PageHeader
        title="Runs"
        description="What each agent searched for and called, and which boundary stopped it."
        actions={<RefreshButton query={runs} />}
      />
      <RunFilters />
      <QueryTable
        label="Runs"
        query={enabled ? { ...runs, data } : NO_ROWS}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        rowHref={({ id }) =>
          urlOf(runHref(id), { query: { tool: query.tool, stage: query.stage } })
        }
        empty={Object.values(query).some(Boolean) ? <NoMatch /> : <NoRuns />}
      />
    </Page>
  );
}

function NoMatch(): ReactNode {
  return (
    <EmptyState icon={SearchX} title="No run matches">
      A tenant, user, agent or tool must be given by its whole id. Check them, or clear a filter.
    </EmptyState>
  );
}

function NoRuns(): ReactNode {
  return (
    <EmptyState
      icon={Activity}
      title="No runs yet"
      action={
        <>
          <Allowed to="GET /api/v1/agents">
            <Button asChild variant="primary">
              <Link href="/connect">Connect an agent</Link>
            </Button>
          </Allowed>
          <Button asChild>
            <Link href="/preview?tab=playground">Open the playground</Link>
          </Button>
        </>
      }
    >
      A run appears here as soon as an agent, or you in the playground, starts one.
    </EmptyState>
  );
}
