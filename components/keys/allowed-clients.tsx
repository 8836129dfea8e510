"use client";

import { AppWindow } from "lucide-react";
import { parseAsString, useQueryStates } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiPages } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { nameOf } from "@/components/connections/wording";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Breakable, Id } from "@/components/ui/code";
import { buttonsColumn, timeColumn } from "@/components/ui/columns";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { ConfirmDialog } from "@/components/ui/dialog";
import { IdFilter, trimmed } from "@/components/ui/filters";
import { Toolbar } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { useDebounced } from "@/components/ui/use-debounced";
import { ClientHost } from "./client-host";

const REVOKE = "DELETE /api/v1/authorizations/{id}";
type Client = Item<"GET /api/v1/authorizations">;

const COLUMNS: Column<Client>[] = [
  {
    header: "Client",
    cell: (client) => (
      <>
        <p className="font-medium">
          <Breakable>{client.clientName}</Breakable>
        </p>
        <p className="text-muted text-xs">
          <ClientHost client={client} />
        </p>
      </>
    ),
  },
  {
    header: "User",
    cell: ({ userId, tenantId }) => (
      <>
        <Id>{userId}</Id> <span className="text-muted">at</span> <Id>{tenantId}</Id>
      </>
    ),
  },
  timeColumn("Allowed", ({ createdAt }) => createdAt),
  timeColumn("Last used", ({ lastUsedAt }) => lastUsedAt),
  buttonsColumn((client) => <Revoke client={client} />),
];

export function AllowedClients(): ReactNode {
  const [filters, setFilters] = useQueryStates({ tenant: parseAsString, user: parseAsString });
  const tenant = useDebounced(filters.tenant);
  const user = useDebounced(filters.user);
  const clients = useApiPages("GET /api/v1/authorizations", { query: trimmed({ tenant, user }) });
  return (
    <div className="flex flex-col gap-3">
      <Toolbar className="max-w-md">
        <IdFilter
          label="Tenant"
          value={filters.tenant}
          onChange={(tenant) => setFilters({ tenant })}
        />
        <IdFilter label="User" value={filters.user} onChange={(user) => setFilters({ user })} />
      </Toolbar>
      <QueryTable
        label="Signed-in clients"
        query={clients}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        empty={
          tenant || user ? (
            <EmptyState icon={AppWindow} title="No client matches">
              Give a tenant’s or a user’s whole id.
            </EmptyState>
          ) : (
            <EmptyState icon={AppWindow} title="No user has allowed a client">
              With <Id>TOOLCRIB_MCP_SIGN_IN</Id>, users paste one URL into their MCP client and sign
              in, and need no key.
            </EmptyState>
          )
        }
      />
    </div>
  );
}

function Revoke({ client }: { client: Client }): ReactNode {
  const [asking, setAsking] = useState(false);
  const what = `${client.clientName} of ${nameOf(client)}`;
  const revoke = useApiMutation(REVOKE, { success: `Revoked ${what}` });
  return (
    <Allowed to={REVOKE}>
      <Button size="sm" aria-label={`Revoke ${what}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Revoke ${what}?`}
          description="Its tokens are refused at once. The user can allow it again; to keep them out, suspend them in the directory."
          submitLabel="Revoke client"
          mutation={revoke}
          onSubmit={() => revoke.mutate({ params: { id: client.id } })}
          onClose={() => setAsking(false)}
        />
      )}
    </Allowed>
  );
}
