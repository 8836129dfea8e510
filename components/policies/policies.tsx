"use client";

import { Plus, ShieldHalf, TriangleAlert } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { apiRequest } from "@/components/api/request";
import type { Item } from "@/components/api/routes";
import { NameDialog } from "@/components/drafts/name-dialog";
import { policyHref } from "@/components/shell/navigation";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { EmptyState } from "@/components/ui/states";
import { PolicyEffects } from "./policy-effects";

type Listed = Item<"GET /api/v1/policies">;

const SHOWN_ENTRIES = 3;

function Scope({ tools, sideEffects }: Listed): ReactNode {
  const more = tools.length - SHOWN_ENTRIES;
  return (
    <>
      <Id>{tools.slice(0, SHOWN_ENTRIES).join(", ")}</Id>
      {more > 0 && <span className="text-muted"> and {formatNumber(more)} more</span>}
      <span className="block text-muted text-xs first-letter:uppercase">
        {sideEffects ? `${sideEffects.join(" and ")} tools` : "Every class"}
      </span>
    </>
  );
}

function Covers({ covers, warnings }: Listed): ReactNode {
  const idle = warnings.filter(({ field }) => field !== "approval");
  return (
    <span className="inline-flex items-center gap-2">
      {idle.length > 0 && (
        <Badge tone="warn" title={idle.map(({ message }) => message).join(" ")}>
          <TriangleAlert /> {covers === 0 ? "Covers nothing" : "Unmatched entry"}
        </Badge>
      )}
      {formatNumber(covers)}
    </span>
  );
}

const COLUMNS: Column<Listed>[] = [
  {
    header: "Policy",
    className: "max-w-64",
    cell: (policy) => (
      <>
        <Id className="font-medium">{policy.name}</Id>
        <span className="line-clamp-1 text-muted text-xs">{policy.description}</span>
        <div className="text-xs *:line-clamp-2 sm:hidden">
          <PolicyEffects policy={policy} />
        </div>
      </>
    ),
  },
  { header: "Covers", hideBelow: "md", className: "max-w-72", cell: (one) => <Scope {...one} /> },
  {
    header: "Does",
    hideBelow: "sm",
    className: "max-w-md *:line-clamp-2",
    cell: (policy) => <PolicyEffects policy={policy} />,
  },
  { header: "Tools today", align: "right", cell: (one) => <Covers {...one} /> },
];

export function Policies(): ReactNode {
  const policies = useApiQuery("GET /api/v1/policies", {});
  const [naming, setNaming] = useState(false);
  return (
    <Page>
      <PageHeader
        title="Policies"
        description="Approvals and conditions for every tool that matches, now or later. A call must pass every policy that covers its tool, and the tool’s own settings."
        actions={
          <Allowed to="PUT /api/v1/policies/{name}">
            <Button variant="primary" onClick={() => setNaming(true)}>
              <Plus /> New policy
            </Button>
          </Allowed>
        }
      />
      <QueryTable
        label="Policies"
        query={policies}
        columns={COLUMNS}
        rowKey={({ name }) => name}
        rowHref={({ name }) => policyHref(name)}
        empty={
          <EmptyState icon={ShieldHalf} title="No policies yet">
            A tool that a source adds tomorrow arrives unguarded. Start with a policy that has an
            operator approve every destructive call.
          </EmptyState>
        }
      />
      {naming && (
        <NameDialog
          title="New policy"
          placeholder="e.g. destructive-calls"
          hint="Traces and approvals name it."
          taken="A policy has this name already. Choose another."
          read={(name) => apiRequest("GET /api/v1/policies/{name}", { params: { name } })}
          hrefOf={policyHref}
          onClose={() => setNaming(false)}
        />
      )}
    </Page>
  );
}
