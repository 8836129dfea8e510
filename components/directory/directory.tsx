"use client";

import { Building2, Plus } from "lucide-react";
import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiPages } from "@/components/api/hooks";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { buttonsColumn, timeColumn } from "@/components/ui/columns";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { SearchInput } from "@/components/ui/input";
import { MenuItem, RowMenu } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { grantsOf } from "./grant-field";
import {
  AddRecordDialog,
  type DirectoryRecord,
  EditRecordDialog,
  nameOf,
  RemoveRecordDialog,
} from "./record-dialogs";

const COLUMNS: Column<DirectoryRecord>[] = [
  {
    header: "Tenant",
    cell: ({ tenant, user }) => (
      <>
        <Id>{tenant}</Id>
        <p className="sm:hidden">{whom(user)}</p>
      </>
    ),
  },
  { header: "User", hideBelow: "sm", cell: ({ user }) => whom(user) },
  { header: "Facts", className: "max-sm:w-1/2", cell: (record) => <FactList record={record} /> },
  timeColumn("Updated", ({ updatedAt }) => updatedAt),
];

const DIALOGS = { edit: EditRecordDialog, remove: RemoveRecordDialog };

interface Opened {
  dialog: keyof typeof DIALOGS;
  record: DirectoryRecord;
}

export function Directory(): ReactNode {
  const [q, setQ] = useQueryState("q", { defaultValue: "" });
  const records = useApiPages("GET /api/v1/directory", { query: { q: useDebounced(q) } });
  const [adding, setAdding] = useState(false);
  // Not in its row, which goes when someone else removes the record.
  const [open, setOpen] = useState<Opened>();
  const OpenDialog = open && DIALOGS[open.dialog];
  return (
    <Page>
      <PageHeader
        title="Directory"
        description="What is true of your tenants and users now. A record caps what a run request claims, and can grant what it leaves out."
        actions={
          <Allowed to="PUT /api/v1/tenants/{tenant}">
            <Button variant="primary" onClick={() => setAdding(true)}>
              <Plus /> Add record
            </Button>
          </Allowed>
        }
      />
      <SearchInput
        label="Search tenants and users"
        className="sm:w-80"
        maxLength={600}
        value={q}
        onChange={(event) => setQ(event.target.value)}
      />
      <QueryTable
        label="Directory"
        query={records}
        columns={[
          ...COLUMNS,
          buttonsColumn((record: DirectoryRecord) => <Actions record={record} onOpen={setOpen} />),
        ]}
        rowKey={({ tenant, user }) => JSON.stringify([tenant, user])}
        empty={
          <EmptyState icon={Building2} title={q ? "No record matches" : "No records yet"}>
            Without a record, a run request is taken at its word. Add one here, or have your product
            send them to <Id>{"PUT /api/v1/tenants/{tenant}/users/{user}"}</Id>.
          </EmptyState>
        }
      />
      {adding && <AddRecordDialog onClose={() => setAdding(false)} />}
      {OpenDialog && <OpenDialog record={open.record} onClose={() => setOpen(undefined)} />}
    </Page>
  );
}

function whom(user: string | null): ReactNode {
  return user ? <Id>{user}</Id> : <span className="text-muted">All users</span>;
}

function FactList({ record }: { record: DirectoryRecord }): ReactNode {
  const { suspended, capOnly, ...facts } = record.facts;
  return (
    <span className="flex flex-wrap gap-x-4 gap-y-1">
      {suspended && <Badge tone="danger">Suspended</Badge>}
      {capOnly && <Badge>Cap only</Badge>}
      {!record.user && grantsOf(record.facts).length > 0 && (
        <Badge tone="warn">Granted to all</Badge>
      )}
      {Object.entries(facts).map(([name, value]) => (
        <span key={name}>
          <span className="text-muted">{name}</span>{" "}
          <Id>{[value].flat().join(", ") || "(none)"}</Id>
        </span>
      ))}
    </span>
  );
}

function Actions(props: { record: DirectoryRecord; onOpen: (opened: Opened) => void }): ReactNode {
  const { record, onOpen } = props;
  return (
    <Allowed to="PUT /api/v1/tenants/{tenant}">
      <RowMenu label={`Actions for ${nameOf(record)}`}>
        <MenuItem onSelect={() => onOpen({ dialog: "edit", record })}>Edit</MenuItem>
        <MenuItem danger onSelect={() => onOpen({ dialog: "remove", record })}>
          Remove
        </MenuItem>
      </RowMenu>
    </Allowed>
  );
}
