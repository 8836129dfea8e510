"use client";

import { Bot, Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { apiRequest } from "@/components/api/request";
import type { Item, Reply } from "@/components/api/routes";
import { NameDialog } from "@/components/drafts/name-dialog";
import { agentHref } from "@/components/shell/navigation";
import { Allowed } from "@/components/ui/allowed";
import { Button } from "@/components/ui/button";
import { Id } from "@/components/ui/code";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatNumber } from "@/components/ui/format";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { EmptyState, Skeleton } from "@/components/ui/states";
import { cutText } from "@/lib/platform/text";
import { previewedOf } from "./agent-draft";

type NamedAgent = Item<"GET /api/v1/agents">;
type FigureOf = (preview: Reply<"POST /api/v1/agent-previews">) => number;

function figure(header: string, pick: FigureOf, hideBelow?: "sm"): Column<NamedAgent> {
  return {
    header,
    hideBelow,
    align: "right",
    cell: (agent) => <Figure agent={agent} pick={pick} />,
  };
}

const COLUMNS: Column<NamedAgent>[] = [
  { header: "Agent", cell: ({ name }) => <Id className="font-medium">{name}</Id> },
  {
    header: "About",
    hideBelow: "lg",
    className: "max-w-sm truncate text-muted",
    cell: (agent) =>
      agent.description ?? (agent.system_prompt && cutText(agent.system_prompt, 200)),
  },
  figure("Upfront tools", ({ direct }) => direct.count, "sm"),
  figure("Discoverable", ({ discoverable }) => discoverable.count),
  figure("Upfront tokens", ({ upfrontTokens }) => upfrontTokens),
];

export function Agents(): ReactNode {
  const agents = useApiQuery("GET /api/v1/agents", {});
  const [naming, setNaming] = useState(false);
  return (
    <Page>
      <PageHeader
        title="Agents"
        description="A profile that says which tools a run gets upfront and which it can find. It narrows what access rules allow."
        actions={
          <Allowed to="PUT /api/v1/agents/{name}">
            <Button variant="primary" onClick={() => setNaming(true)}>
              <Plus /> New agent
            </Button>
          </Allowed>
        }
      />
      <QueryTable
        label="Agents"
        query={agents}
        columns={COLUMNS}
        rowKey={({ name }) => name}
        rowHref={({ name }) => agentHref(name)}
        empty={
          <EmptyState icon={Bot} title="No agents yet">
            A run without an agent can find every tool that its user is eligible for. Create one to
            narrow that, or to hand over a few tools without a search.
          </EmptyState>
        }
      />
      {naming && (
        <NameDialog
          title="New agent"
          placeholder="e.g. support-assistant"
          hint="What a run request gives as its agent."
          taken="An agent has this name already. Choose another."
          read={(name) => apiRequest("GET /api/v1/agents/{name}", { params: { name } })}
          hrefOf={agentHref}
          onClose={() => setNaming(false)}
        />
      )}
    </Page>
  );
}

function Figure({ agent, pick }: { agent: NamedAgent; pick: FigureOf }): ReactNode {
  const { data, error } = useApiQuery("POST /api/v1/agent-previews", { body: previewedOf(agent) });
  if (data) return formatNumber(pick(data));
  return error ? "–" : <Skeleton className="ml-auto w-8" />;
}
