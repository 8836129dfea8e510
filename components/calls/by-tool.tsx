"use client";

import { ArrowLeftRight } from "lucide-react";
import Link from "next/link";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { urlOf } from "@/components/api/request";
import type { Item } from "@/components/api/routes";
import { RangeChoice, useRange } from "@/components/overview/range-choice";
import { Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { type Column, DataTable, QueryTable } from "@/components/ui/data-table";
import { formatDuration, formatNumber, formatPercent } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState, QueryState } from "@/components/ui/states";
import { SourceFilter, useCallFilters } from "./call-filters";

type Figures = Item<"GET /api/v1/calls/tools">;

const SORTS = ["calls", "errors", "refusals"] as const;
const sortParser = parseAsStringLiteral(SORTS).withDefault("calls");

function share(header: string, field: "errors" | "refusals"): Column<Figures> {
  return {
    header,
    align: "right",
    hideBelow: field === "refusals" ? "md" : undefined,
    className: "whitespace-nowrap",
    cell: ({ [field]: count, calls }) => (
      <>
        {count > 0 && (
          <span className="mr-2 text-muted text-xs max-sm:hidden">
            {formatPercent(count / calls)}
          </span>
        )}
        <span className={count === 0 ? "text-muted" : field === "errors" ? "text-danger" : ""}>
          {formatNumber(count)}
        </span>
      </>
    ),
  };
}

function latency(header: string, field: "p50" | "p95"): Column<Figures> {
  return {
    header,
    align: "right",
    hideBelow: "sm",
    className: "whitespace-nowrap",
    cell: ({ latencyMs }) =>
      latencyMs ? formatDuration(latencyMs[field]) : <span className="text-muted">–</span>,
  };
}

const COLUMNS: Column<Figures>[] = [
  { header: "Tool", cell: ({ toolId }) => <Id className="wrap-anywhere">{toolId}</Id> },
  { header: "Calls", align: "right", cell: ({ calls }) => formatNumber(calls) },
  share("Errors", "errors"),
  share("Refused", "refusals"),
  latency("Median", "p50"),
  latency("95th percentile", "p95"),
];

function logOf(since: string | undefined): (figures: Figures) => string {
  return ({ toolId }) => urlOf("/calls", { query: { tool: toolId, since } });
}

/** For an owner's overview, which has no charts of the whole installation. */
export function FailingTools(): ReactNode {
  const tools = useApiQuery("GET /api/v1/calls/tools", { query: { sort: "errors", limit: 8 } });
  return (
    <Section
      flush
      title="Calls to your tools"
      description="The last 24 hours, most errors first."
      actions={
        <Link className="link" href="/calls?tab=tools&sort=errors">
          See all
        </Link>
      }
    >
      <QueryState
        query={tools}
        isEmpty={({ items }) => items.length === 0}
        empty={<p className="px-4 py-3 text-muted">None was called. Try one in the playground.</p>}
      >
        {({ items, since }) => (
          <DataTable
            label="Calls by tool"
            columns={COLUMNS}
            rows={items}
            rowKey={({ toolId }) => toolId}
            rowHref={logOf(since)}
          />
        )}
      </QueryState>
    </Section>
  );
}

export function ByTool(): ReactNode {
  const [{ source }] = useCallFilters();
  const range = useRange();
  const [sort, setSort] = useQueryState("sort", sortParser);
  const tools = useApiQuery(
    "GET /api/v1/calls/tools",
    { query: { range, source, sort } },
    { keepPrevious: true },
  );
  const { items = [], total = 0, since } = tools.data ?? {};
  return (
    <div className="flex flex-col gap-5">
      <Toolbar>
        <SourceFilter />
        <Select
          aria-label="Order"
          className="mr-auto"
          value={sort}
          onChange={({ target }) => setSort(sortParser.parse(target.value))}
        >
          {SORTS.map((value) => (
            <option key={value} value={value}>
              Most {value} first
            </option>
          ))}
        </Select>
        <RangeChoice />
      </Toolbar>
      <QueryTable
        label="Calls by tool"
        query={tools}
        columns={COLUMNS}
        rowKey={({ toolId }) => toolId}
        rowHref={logOf(since)}
        empty={
          <EmptyState icon={ArrowLeftRight} title="No tool was called in this range">
            Choose a longer range, or another source.
          </EmptyState>
        }
      />
      <p className="-mt-2 text-muted text-xs">
        {total > items.length &&
          `The first ${items.length} of ${formatNumber(total)} tools. Each tool's own page has its figures. `}
        An error came from the backend, or from trying to reach it. A refused call was never sent.
      </p>
    </div>
  );
}
