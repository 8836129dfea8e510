"use client";

import { ListFilter, SearchX, Wrench } from "lucide-react";
import Link from "next/link";
import { type ReactNode, useState } from "react";
import { useApiPages } from "@/components/api/hooks";
import { toolHref } from "@/components/shell/navigation";
import { useMay } from "@/components/shell/operator";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/class-names";
import { QueryTable } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/input";
import { Page, PageHeader, Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import type { FoundTool, IndexState } from "@/lib/discovery/operator-search/tool-search";
import { BulkBar } from "./bulk-bar";
import { COLUMNS } from "./columns";
import { FacetList } from "./facet-list";
import { IndexNotice, IndexStatus } from "./index-status";
import { ReviewLink } from "./review/review-link";
import { useSelection } from "./use-selection";
import { filterOf, useToolFilter } from "./use-tool-filter";

const LOOK_AGAIN_MS: Partial<Record<IndexState, number>> = {
  behind: 1000,
  building: 2000,
  unreachable: 10_000,
};

export function Tools(): ReactNode {
  const { text, chosen, isNarrowed, narrow, clear } = useToolFilter();
  const [facetsOpen, setFacetsOpen] = useState(false);
  const filter = filterOf(useDebounced(text, 80), chosen);
  const search = useApiPages(
    "GET /api/v1/tool-search",
    { query: filter },
    { refetchInterval: ({ state }) => LOOK_AGAIN_MS[state.data?.index ?? "ready"] },
  );
  const { items = [], total, facets, index } = search.data ?? {};
  const selection = useSelection(filter, total ?? 0);
  const canSelect = useMay("PATCH /api/v1/tools");
  return (
    <Page>
      <PageHeader
        title="Tools"
        description="Every tool that your sources list, whoever may use it."
        actions={
          <>
            <ReviewLink />
            {index && <IndexStatus state={index} />}
          </>
        }
      />
      <Toolbar>
        <SearchInput
          label="Search tools"
          maxLength={1000}
          className="flex-1 basis-48"
          value={text}
          onChange={(event) => narrow({ q: event.target.value })}
        />
        <Button
          className="lg:hidden"
          aria-expanded={facetsOpen}
          onClick={() => setFacetsOpen(!facetsOpen)}
        >
          <ListFilter /> Filters
        </Button>
      </Toolbar>
      <div className="grid items-start gap-x-6 gap-y-4 lg:grid-cols-[11rem_minmax(0,1fr)]">
        <div className="flex min-w-0 flex-col gap-4">
          <div className="flex h-5 items-center justify-between gap-2 lg:mt-2">
            <p role="status" className="font-medium tabular-nums">
              {total !== undefined && formatCount(total, "tool")}
            </p>
            {isNarrowed && (
              <button type="button" className="link text-xs" onClick={clear}>
                Clear filters
              </button>
            )}
          </div>
          <div
            className={cn("grid gap-x-6 gap-y-4 max-lg:grid-cols-2", facetsOpen || "max-lg:hidden")}
          >
            <FacetList facets={facets} chosen={chosen} onChange={narrow} />
          </div>
        </div>
        <div className="flex min-w-0 flex-col gap-3">
          {filter.q && index && <IndexNotice state={index} />}
          <QueryTable
            label="Tools"
            query={search}
            columns={COLUMNS}
            rowKey={({ id }) => id}
            rowHref={hrefOf}
            selection={canSelect ? selection.onPage(items.map(({ id }) => id)) : undefined}
            empty={isNarrowed ? <NoMatch /> : <NoTools />}
          />
        </div>
      </div>
      {canSelect && selection.count > 0 && search.data && (
        <BulkBar selection={selection} total={search.data.total} index={search.data.index} />
      )}
    </Page>
  );
}

function hrefOf({ id, status }: FoundTool): string {
  return toolHref(id) + (status.includes("pending") ? "?tab=versions" : "");
}

function NoMatch(): ReactNode {
  return (
    <EmptyState icon={SearchX} title="No tool matches">
      Try fewer words, or clear a filter. Tools that have left their source show under the status
      Removed.
    </EmptyState>
  );
}

function NoTools(): ReactNode {
  const action = (
    <Button variant="primary" asChild>
      <Link href="/sources">Go to sources</Link>
    </Button>
  );
  return (
    <EmptyState icon={Wrench} title="No tools yet" action={action}>
      Tools come from sources. Add an MCP server or an OpenAPI spec, and its tools appear here.
    </EmptyState>
  );
}
