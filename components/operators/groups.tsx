"use client";

import { Plus, UsersRound } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import type { Item, Reply } from "@/components/api/routes";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Section } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { buttonsColumn } from "@/components/ui/columns";
import { type Column, DataTable } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
import { MenuItem, MenuSeparator, RowMenu } from "@/components/ui/menu";
import { EmptyState, QueryState } from "@/components/ui/states";
import { EditGroupDialog, MapGroupDialog, RemoveGroupDialog } from "./group-dialogs";
import { RoleAndSources } from "./reach";

type Group = Item<"GET /api/v1/groups">;

const DIALOGS = { edit: EditGroupDialog, remove: RemoveGroupDialog };

export function Groups({ operators }: { operators: Reply<"GET /api/v1/operators"> }): ReactNode {
  const groups = useApiQuery("GET /api/v1/groups", {});
  const [adding, setAdding] = useState(false);
  // Kept here, so that a form outlasts its row when someone else removes the mapping.
  const [open, setOpen] = useState<{ dialog: keyof typeof DIALOGS; name: string }>();
  const OpenDialog = open && DIALOGS[open.dialog];
  const membersOf = (name: string): string =>
    formatCount(operators.items.filter((one) => one.groups?.includes(name)).length, "operator");

  const columns: Column<Group>[] = [
    { header: "Group", cell: ({ name }) => <Id>{name}</Id> },
    { header: "Role", cell: (group) => <RoleAndSources {...group} /> },
    { header: "Signed in with it", hideBelow: "sm", cell: ({ name }) => membersOf(name) },
    buttonsColumn(({ name }) => (
      <Allowed to="PUT /api/v1/groups/{name}">
        <RowMenu label={`Actions for ${name}`}>
          <MenuItem onSelect={() => setOpen({ dialog: "edit", name })}>Edit</MenuItem>
          <MenuSeparator />
          <MenuItem danger onSelect={() => setOpen({ dialog: "remove", name })}>
            Remove
          </MenuItem>
        </RowMenu>
      </Allowed>
    )),
  ];

  return (
    <Section
      flush
      title="Single sign-on groups"
      description={
        <>
          Read from the <Id>{groups.data?.claim ?? "groups"}</Id> claim at each sign-in. The highest
          role wins, and owners’ sources add up. Operators added by hand are not affected.
        </>
      }
      actions={
        <Allowed to="PUT /api/v1/groups/{name}">
          <Button onClick={() => setAdding(true)}>
            <Plus /> Map group
          </Button>
        </Allowed>
      }
    >
      {!operators.singleSignOn && (
        <div className="border-b p-3">
          <Callout tone={groups.data?.items.length ? "warn" : "neutral"}>
            Groups give nothing until single sign-on is set up, with <Id>TOOLCRIB_OIDC_ISSUER</Id>{" "}
            and <Id>TOOLCRIB_OIDC_CLIENT_ID</Id>.
          </Callout>
        </div>
      )}
      <QueryState
        query={groups}
        isEmpty={({ items }) => items.length === 0}
        empty={
          <EmptyState icon={UsersRound} title="No group is mapped">
            Map a group at your provider to a role, and its members need not be added one by one.
          </EmptyState>
        }
      >
        {({ items }) => (
          <DataTable label="Groups" rows={items} columns={columns} rowKey={({ name }) => name} />
        )}
      </QueryState>
      {adding && <MapGroupDialog onClose={() => setAdding(false)} />}
      {OpenDialog && (
        <OpenDialog
          name={open.name}
          members={membersOf(open.name)}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Section>
  );
}
