"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { useOperator } from "@/components/shell/operator";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Breakable } from "@/components/ui/code";
import { buttonsColumn, timeColumn } from "@/components/ui/columns";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { MenuItem, MenuSeparator, RowMenu } from "@/components/ui/menu";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { Groups } from "./groups";
import {
  AddOperatorDialog,
  ChangeRoleDialog,
  type Operator,
  RemoveOperatorDialog,
  ResetPasswordDialog,
} from "./operator-dialogs";
import { Names, RoleAndSources } from "./reach";

const COLUMNS: Column<Operator>[] = [
  { header: "Email", cell: (operator) => <Address operator={operator} /> },
  {
    header: "Role",
    cell: (operator) => <RoleAndSources {...operator} />,
  },
  {
    header: "Signs in with",
    hideBelow: "sm",
    cell: ({ hasPassword, canSignIn, groups }) => {
      if (groups?.length === 0) return "Groups that are no longer mapped";
      if (groups)
        return (
          <div className="flex flex-wrap items-center gap-1">
            Single sign-on, in <Names names={groups} />
          </div>
        );
      if (hasPassword) return "Password";
      return canSignIn ? "Single sign-on only" : "Nothing, until they get a password";
    },
  },
  timeColumn("Added", ({ createdAt }) => createdAt),
  buttonsColumn((operator) => <Actions operator={operator} />),
];

export function Operators(): ReactNode {
  const operators = useApiQuery("GET /api/v1/operators", {});
  const [adding, setAdding] = useState(false);
  return (
    <Page>
      <PageHeader
        title="Operators"
        description="The people who can sign in to this console."
        actions={
          <Allowed to="POST /api/v1/operators">
            <Button variant="primary" onClick={() => setAdding(true)}>
              <Plus /> Add operator
            </Button>
          </Allowed>
        }
      />
      {/* Whoever is looking is an operator, so the list is never empty. */}
      <QueryTable
        label="Operators"
        query={operators}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={null}
      />
      {operators.data && <Groups operators={operators.data} />}
      {adding && (
        <AddOperatorDialog
          singleSignOn={operators.data?.singleSignOn ?? false}
          onClose={() => setAdding(false)}
        />
      )}
    </Page>
  );
}

function Address({ operator }: { operator: Operator }): ReactNode {
  const own = useOperator().id === operator.id;
  return (
    <span className="font-medium">
      <Breakable>{operator.email}</Breakable> {own && <Badge className="ml-1">You</Badge>}
      {operator.role && !operator.canSignIn && (
        <Badge tone="warn" className="ml-1">
          Cannot sign in
        </Badge>
      )}
    </span>
  );
}

const DIALOGS = {
  role: ChangeRoleDialog,
  password: ResetPasswordDialog,
  remove: RemoveOperatorDialog,
};

function Actions({ operator }: { operator: Operator }): ReactNode {
  const [open, setOpen] = useState<keyof typeof DIALOGS>();
  const OpenDialog = open && DIALOGS[open];
  return (
    <Allowed to="PATCH /api/v1/operators/{id}">
      <RowMenu label={`Actions for ${operator.email}`}>
        {!operator.groups && (
          <>
            <MenuItem onSelect={() => setOpen("role")}>
              Change role{operator.role === "owner" && " or sources"}
            </MenuItem>
            <MenuItem onSelect={() => setOpen("password")}>Reset password</MenuItem>
            <MenuSeparator />
          </>
        )}
        <MenuItem danger onSelect={() => setOpen("remove")}>
          Remove
        </MenuItem>
      </RowMenu>
      {OpenDialog && <OpenDialog operator={operator} onClose={() => setOpen(undefined)} />}
    </Allowed>
  );
}
