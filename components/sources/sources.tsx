"use client";

import { Plug, Plus, TriangleAlert } from "lucide-react";
import { parseAsBoolean, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { RuleSummary } from "@/components/access/rule-summary";
import { useApiQuery } from "@/components/api/hooks";
import { PER } from "@/components/connections/wording";
import { sourceHref } from "@/components/shell/navigation";
import { useOwnSources } from "@/components/shell/operator";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState } from "@/components/ui/states";
import { type Source, settingsOf } from "./draft";
import { AddSourceDialog } from "./source-dialogs";
import { HealthStatus, SyncStatus } from "./source-status";
import { TYPES } from "./wording";

const COLUMNS: Column<Source>[] = [
  {
    header: "Source",
    cell: ({ name, fromFile, catchAllTools }) => (
      <span className="flex flex-wrap items-center gap-x-2">
        <Id className="font-medium">{name}</Id>
        {fromFile && <Badge className="max-sm:hidden">Config file</Badge>}
        {catchAllTools.length > 0 && (
          <Badge tone="warn">
            <TriangleAlert /> Catch-all
          </Badge>
        )}
      </span>
    ),
  },
  {
    header: "Type",
    hideBelow: "md",
    className: "whitespace-nowrap",
    cell: (source) => {
      const per = settingsOf(source).connections?.per;
      return (
        <>
          {TYPES[source.type]}
          {per && <Badge className="ml-2">{PER[per]}</Badge>}
        </>
      );
    },
  },
  { header: "Tools", align: "right", cell: ({ toolCount }) => formatNumber(toolCount) },
  {
    header: "Who may use it",
    hideBelow: "lg",
    cell: ({ access }) => <RuleSummary rule={access} />,
  },
  { header: "Backend", hideBelow: "sm", cell: ({ health }) => <HealthStatus health={health} /> },
  {
    header: "Last sync",
    className: "whitespace-nowrap",
    cell: ({ lastSync }) => (
      <>
        <SyncStatus sync={lastSync} />
        {lastSync?.finishedAt && (
          <RelativeTime at={lastSync.finishedAt} className="ml-2 text-muted max-sm:hidden" />
        )}
      </>
    ),
  },
];

export function Sources(): ReactNode {
  const sources = useApiQuery("GET /api/v1/sources", {}, { refetchInterval: 5000 });
  const [adding, setAdding] = useQueryState("add", parseAsBoolean.withDefault(false));
  const taken = sources.data?.items.map(({ name }) => name);
  // An owner can add only a source whose name was given to them.
  const free = useOwnSources()?.filter((name) => taken?.includes(name) === false);
  const add = free?.length !== 0 && (
    <Allowed to="PUT /api/v1/sources/{name}">
      <Button variant="primary" onClick={() => setAdding(true)}>
        <Plus /> Add source
      </Button>
    </Allowed>
  );
  return (
    <Page>
      <PageHeader title="Sources" description="Where tools come from and run." actions={add} />
      <QueryTable
        label="Sources"
        query={sources}
        columns={COLUMNS}
        rowKey={({ name }) => name}
        rowHref={({ name }) => sourceHref(name)}
        empty={
          <EmptyState icon={Plug} title="No sources yet">
            Add an MCP server by its URL, or an OpenAPI spec by URL, upload or paste. Its tools
            enter the catalog at the first sync.
          </EmptyState>
        }
      />
      {adding && taken && (
        <Allowed to="PUT /api/v1/sources/{name}">
          <AddSourceDialog taken={taken} onClose={() => setAdding(false)} />
        </Allowed>
      )}
    </Page>
  );
}
