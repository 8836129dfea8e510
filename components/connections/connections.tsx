"use client";

import { Link2, Plus } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiPages } from "@/components/api/hooks";
import { useMay } from "@/components/shell/operator";
import { type Source, settingsOf } from "@/components/sources/draft";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { buttonsColumn } from "@/components/ui/columns";
import { QueryTable } from "@/components/ui/data-table";
import { OnlyFilter } from "@/components/ui/filters";
import { formatCount } from "@/components/ui/format";
import { SearchInput } from "@/components/ui/input";
import { MenuItem, RowMenu } from "@/components/ui/menu";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import type { ConnectionView } from "@/lib/catalog/connection-view";
import { COLUMNS } from "./columns";
import { FirstConnection } from "./first-connection";
import { LinkDialog } from "./link-dialog";
import { canListAsOperator, ListingConnection } from "./listing-connection";
import { PushDialog } from "./push-dialog";
import { RemoveDialog } from "./remove-dialog";
import { nameOf } from "./wording";

const text = parseAsString.withDefault("");
const FILTERS = { q: text, tenant: text };

type Opened =
  { dialog: "push" | "link"; of?: ConnectionView } | { dialog: "remove"; of: ConnectionView };

export function Connections({ source }: { source: Source }): ReactNode {
  const { name } = source;
  const setting = settingsOf(source).connections;
  const mayChange = useMay("PUT /api/v1/sources/{name}/connections/{tenant}");
  const [{ q, tenant }, setFilters] = useQueryStates(FILTERS);
  const query = { q: useDebounced(q.trim()), tenant };
  const connections = useApiPages("GET /api/v1/sources/{name}/connections", {
    params: { name },
    query,
  });
  const { data } = connections;
  // Not in its row, which goes when someone else removes the connection.
  const [open, setOpen] = useState<Opened>();
  const shared = { source: name, setting, onClose: () => setOpen(undefined) };
  const isFiltered = Boolean(query.q || tenant) || connections.paging.page > 1;
  const maySignIn = setting?.oauth !== undefined;

  const actions = (of: ConnectionView): ReactNode => (
    <RowMenu label={`Actions for ${nameOf(of)}`}>
      {setting && <MenuItem onSelect={() => setOpen({ dialog: "push", of })}>Replace</MenuItem>}
      {maySignIn && (
        <MenuItem onSelect={() => setOpen({ dialog: "link", of })}>Make a link</MenuItem>
      )}
      <MenuItem danger onSelect={() => setOpen({ dialog: "remove", of })}>
        Remove
      </MenuItem>
    </RowMenu>
  );
  const noMatch = (
    <EmptyState
      icon={Link2}
      title="No connection matches"
      action={<Button onClick={() => setFilters(null)}>Clear the filters</Button>}
    >
      Search for part of a tenant’s or a user’s id.
    </EmptyState>
  );

  return (
    <div className="flex flex-col gap-3">
      {data && (data.listing || canListAsOperator(source)) && (
        <ListingConnection source={source} listing={data.listing} />
      )}
      <Toolbar hidden={!setting && !isFiltered && !q && !data?.total}>
        <SearchInput
          label="Search tenants and users"
          className="w-full sm:w-72"
          maxLength={256}
          value={q}
          onChange={({ target }) => setFilters({ q: target.value })}
        />
        {tenant && <OnlyFilter onRemove={() => setFilters({ tenant: null })}>{tenant}</OnlyFilter>}
        <p className="flex-1 whitespace-nowrap text-muted tabular-nums max-sm:hidden">
          {data && data.total > 0 && formatCount(data.total, "connection")}
        </p>
        {mayChange && maySignIn && (
          <Button onClick={() => setOpen({ dialog: "link" })}>
            <Link2 /> Make a link
          </Button>
        )}
        {mayChange && setting && (
          <Button onClick={() => setOpen({ dialog: "push" })}>
            <Plus /> Add connection
          </Button>
        )}
      </Toolbar>
      <QueryTable
        label="Connections"
        query={connections}
        columns={mayChange ? [...COLUMNS, buttonsColumn(actions)] : COLUMNS}
        rowKey={({ tenantId, userId }) => JSON.stringify([tenantId, userId])}
        empty={isFiltered ? noMatch : <FirstConnection source={source} />}
      />
      {data && maySignIn && (
        <p className="text-muted text-xs">
          The redirect URI to register at the provider:{" "}
          <Id copy className="text-fg">
            {data.redirectUri}
          </Id>
        </p>
      )}
      {open?.dialog === "push" && <PushDialog {...shared} of={open.of} />}
      {open?.dialog === "link" && <LinkDialog {...shared} of={open.of} />}
      {open?.dialog === "remove" && <RemoveDialog {...shared} of={open.of} />}
    </div>
  );
}
