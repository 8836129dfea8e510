"use client";

import { KeyRound, Plus } from "lucide-react";
import { parseAsBoolean, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiMutation, useApiQuery } from "@/components/api/hooks";
import type { Item } from "@/components/api/routes";
import { Names } from "@/components/operators/reach";
import { Allowed } from "@/components/ui/allowed";
import { Badge, StatusDot } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Breakable, Id } from "@/components/ui/code";
import { buttonsColumn, timeColumn } from "@/components/ui/columns";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { ConfirmDialog } from "@/components/ui/dialog";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { AllowedClients } from "./allowed-clients";
import { CreateKeyDialog } from "./create-key-dialog";
import { KINDS } from "./kinds";
import { useNewKeys } from "./new-keys";

type Key = Item<"GET /api/v1/keys">;

const COLUMNS: Column<Key>[] = [
  {
    header: "Name",
    className: "font-medium",
    cell: (key) => (
      <>
        <Breakable>{key.name}</Breakable>
        <p className="font-normal text-muted text-xs sm:hidden">
          {KINDS[key.kind].label}
          {limitsOf(key).length > 0 && `, only ${limitsOf(key).join(", ")}`}
        </p>
      </>
    ),
  },
  {
    header: "Kind",
    hideBelow: "sm",
    cell: ({ kind }) => (
      <Badge tone={kind === "admin" ? "accent" : "neutral"}>{KINDS[kind].label}</Badge>
    ),
  },
  {
    header: "Ends in",
    hideBelow: "md",
    className: "text-muted",
    cell: ({ hint }) => hint && <Id>{`…${hint}`}</Id>,
  },
  { header: "Reaches", hideBelow: "sm", cell: reachOf },
  { header: "Status", cell: statusOf },
  timeColumn("Created", ({ createdAt }) => createdAt),
  buttonsColumn((key) => isLive(key) && <Revoke target={key} />),
];

export function Keys(): ReactNode {
  const [adding, setAdding] = useQueryState("add", parseAsBoolean.withDefault(false));
  return (
    <Page>
      <PageHeader
        title="Keys"
        description="What applications, scripts and MCP clients send as their bearer token."
        actions={
          <Allowed to="POST /api/v1/keys">
            <Button variant="primary" onClick={() => setAdding(true)}>
              <Plus /> Create key
            </Button>
            {adding && <CreateKeyDialog onClose={() => setAdding(false)} />}
          </Allowed>
        }
      />
      <Tabs
        label="Credentials"
        tabs={[
          { value: "keys", label: "Keys", content: <KeyTable /> },
          { value: "clients", label: "Signed-in clients", content: <AllowedClients /> },
        ]}
      />
    </Page>
  );
}

function KeyTable(): ReactNode {
  const keys = useApiQuery("GET /api/v1/keys", {});
  return (
    <QueryTable
      label="Keys"
      query={keys}
      columns={COLUMNS}
      rowKey={({ id }) => id}
      empty={
        <EmptyState icon={KeyRound} title="No keys yet">
          Create a service key, so that your application can start runs.
        </EmptyState>
      }
    />
  );
}

function isLive({ revokedAt, expiresAt }: Key): boolean {
  return !revokedAt && (!expiresAt || Date.parse(expiresAt) > Date.now());
}

function holderOf({ principal, agent }: Key): string {
  return principal
    ? `${principal.userId} of ${principal.tenantId}${agent ? `, as ${agent}` : ""}`
    : "";
}

function limitsOf({ sources, tenants }: Key): string[] {
  return [...sources, ...tenants];
}

function reachOf(key: Key): ReactNode {
  if (key.kind === "personal") return holderOf(key);
  if (limitsOf(key).length === 0) return key.kind === "admin" ? "Everything" : "All tenants";
  return (
    <div className="flex flex-wrap items-center gap-1">
      Only <Names names={limitsOf(key)} />
    </div>
  );
}

function statusOf(key: Key): ReactNode {
  const endsAt = key.revokedAt ?? key.expiresAt;
  const ended = key.revokedAt ? "Revoked" : "Expired";
  return (
    <StatusDot tone={isLive(key) ? "ok" : "neutral"}>
      {isLive(key) ? "Active" : ended}
      {endsAt && (
        <span className="text-muted max-sm:hidden">
          {isLive(key) && "expires "}
          <RelativeTime at={endsAt} />
        </span>
      )}
    </StatusDot>
  );
}

function effectOfRevoking(key: Key): string {
  return {
    admin: "Every script and command line that uses it is refused at once.",
    service:
      "Applications that use it can start no more runs. Runs that they have started go on until they expire.",
    personal: `The MCP client of ${holderOf(key)} is refused at once.`,
  }[key.kind];
}

function Revoke({ target }: { target: Key }): ReactNode {
  const [asking, setAsking] = useState(false);
  const { forget } = useNewKeys();
  const revoke = useApiMutation("DELETE /api/v1/keys/{id}", {
    success: `Revoked ${target.name}`,
    onSuccess: ({ id }) => forget(id),
  });
  return (
    <Allowed to="DELETE /api/v1/keys/{id}">
      <Button size="sm" aria-label={`Revoke ${target.name}`} onClick={() => setAsking(true)}>
        Revoke
      </Button>
      {asking && (
        <ConfirmDialog
          title={`Revoke ${target.name}?`}
          description={`${effectOfRevoking(target)} This cannot be undone.`}
          submitLabel="Revoke key"
          mutation={revoke}
          onSubmit={() => revoke.mutate({ params: { id: target.id } })}
          onClose={() => setAsking(false)}
        />
      )}
    </Allowed>
  );
}
