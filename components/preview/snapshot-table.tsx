"use client";

import { SearchX } from "lucide-react";
import Link from "next/link";
import { parseAsInteger, parseAsString, parseAsStringLiteral, useQueryStates } from "nuqs";
import { type ReactNode, useMemo } from "react";
import { toolHref } from "@/components/shell/navigation";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { type Column, DataTable, Pager } from "@/components/ui/data-table";
import { Dialog } from "@/components/ui/dialog";
import { formatNumber } from "@/components/ui/format";
import { SearchInput, Select } from "@/components/ui/input";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { Segmented } from "@/components/ui/toggles";
import type { Preview, PreviewedTool } from "@/lib/runs/preview-snapshot";
import { VerdictDetail, VerdictLine } from "./verdicts";

const PAGE_SIZE = 50;

export interface Previewed {
  name: string;
  preview: Preview;
}

interface Row {
  id: string;
  source: string;
  /** One for each user. */
  verdicts: (PreviewedTool | undefined)[];
}

function placeOf(tool: PreviewedTool | undefined): string {
  return tool?.eligible ? (tool.direct ? "direct" : "search") : "out";
}

const VIEWS = {
  all: ["All", () => true],
  in: ["In", ({ verdicts }) => verdicts.every((one) => one?.eligible)],
  out: ["Out", ({ verdicts }) => verdicts.every((one) => !one?.eligible)],
  differences: ["Only differences", ({ verdicts }) => new Set(verdicts.map(placeOf)).size > 1],
} satisfies Record<string, [string, (row: Row) => boolean]>;
type View = keyof typeof VIEWS;

const PARAMS = {
  filter: parseAsString.withDefault(""),
  source: parseAsString.withDefault(""),
  show: parseAsStringLiteral(Object.keys(VIEWS) as View[]).withDefault("all"),
  page: parseAsInteger.withDefault(1),
  tool: parseAsString,
};

function rowsOf(first: Preview, second: Preview | undefined): Row[] {
  const others = second && new Map(second.tools.map((tool) => [tool.id, tool]));
  return first.tools.map((tool) => ({
    id: tool.id,
    source: tool.source,
    verdicts: others ? [tool, others.get(tool.id)] : [tool],
  }));
}

function columnsOf(users: Previewed[]): Column<Row>[] {
  const width = users.length > 1 ? "sm:w-1/3" : "sm:w-3/5";
  return [
    { header: "Tool", cell: ({ id }) => <Id>{id}</Id> },
    ...users.map(({ name, preview }, at) => ({
      header: name,
      className: width,
      cell: ({ verdicts }: Row) => <VerdictLine preview={preview} tool={verdicts[at]} />,
    })),
  ];
}

export function SnapshotTable({
  first,
  second,
}: {
  first: Previewed;
  second?: Previewed;
}): ReactNode {
  const [{ filter, source, show, page, tool }, setParams] = useQueryStates(PARAMS);
  const users = second ? [first, second] : [first];
  const all = useMemo(
    () => rowsOf(first.preview, second?.preview),
    [first.preview, second?.preview],
  );
  const words = filter.toLowerCase().split(/\s+/);
  const matching = all.filter(
    (row) =>
      (!source || row.source === source) &&
      words.every((word) => row.id.toLowerCase().includes(word)),
  );
  const views: View[] = second ? ["all", "differences", "in", "out"] : ["all", "in", "out"];
  const view = views.includes(show) ? show : "all";
  const rows = matching.filter(VIEWS[view][1]);
  const lastPage = Math.ceil(rows.length / PAGE_SIZE);
  const at = Math.max(1, Math.min(page, lastPage));
  const open = all.find(({ id }) => id === tool);
  const options = views.map((value) => {
    const both = second && ["in", "out"].includes(value) ? " for both" : "";
    return {
      value,
      label: `${VIEWS[value][0]}${both} ${formatNumber(matching.filter(VIEWS[value][1]).length)}`,
    };
  });
  return (
    <div className="flex flex-col gap-3">
      <Toolbar>
        <SearchInput
          label="Filter by tool id"
          className="flex-1 basis-48"
          value={filter}
          onChange={({ target }) => setParams({ filter: target.value, page: 1 })}
        />
        <Select
          aria-label="Source"
          value={source}
          onChange={({ target }) => setParams({ source: target.value, page: 1 })}
        >
          <option value="">All sources</option>
          {[...new Set(all.map((row) => row.source))].map((name) => (
            <option key={name}>{name}</option>
          ))}
        </Select>
        <Segmented
          label="Show"
          value={view}
          options={options}
          onChange={(value) => setParams({ show: value, page: 1 })}
        />
      </Toolbar>
      <Card className="overflow-clip">
        {rows.length > 0 ? (
          <DataTable
            label="Snapshot"
            columns={columnsOf(users)}
            rows={rows.slice((at - 1) * PAGE_SIZE, at * PAGE_SIZE)}
            rowKey={({ id }) => id}
            activeKey={tool}
            onOpen={({ id }) => setParams({ tool: id })}
          />
        ) : (
          <NoTools emptyCatalog={all.length === 0} />
        )}
        <Pager
          total={rows.length}
          paging={{
            page: at,
            previous: at > 1 ? () => setParams({ page: at - 1 }) : undefined,
            next: at < lastPage ? () => setParams({ page: at + 1 }) : undefined,
          }}
        />
      </Card>
      {open && <ToolDialog row={open} users={users} onClose={() => setParams({ tool: null })} />}
    </div>
  );
}

function NoTools({ emptyCatalog }: { emptyCatalog: boolean }): ReactNode {
  if (!emptyCatalog) {
    return (
      <EmptyState icon={SearchX} title="No tools here">
        Clear the filter, or choose All.
      </EmptyState>
    );
  }
  return (
    <EmptyState title="The catalog is empty">
      <Link href="/sources" className="link">
        Add a source
      </Link>
      , and its tools will be explained here.
    </EmptyState>
  );
}

function ToolDialog({
  row,
  users,
  onClose,
}: {
  row: Row;
  users: Previewed[];
  onClose: () => void;
}): ReactNode {
  return (
    <Dialog size="side" title={<Id>{row.id}</Id>} onClose={onClose}>
      {users.map(({ name, preview }, at) => (
        <section key={name} aria-label={name} className="flex flex-col gap-3 border-t pt-4">
          <h3 className="wrap-anywhere font-semibold">
            {row.verdicts[at]?.eligible ? "In" : "Out"} for {name}
          </h3>
          <VerdictDetail preview={preview} tool={row.verdicts[at]} />
        </section>
      ))}
      <Button asChild className="self-start">
        <Link href={toolHref(row.id)}>Open the tool's card and rule</Link>
      </Button>
    </Dialog>
  );
}
