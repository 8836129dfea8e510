"use client";

import { Activity, SearchX } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { useApiQuery } from "@/components/api/hooks";
import { isApiError, urlOf } from "@/components/api/request";
import { ToolCalls } from "@/components/calls/tool-calls";
import { overlayHref, sourceHref } from "@/components/shell/navigation";
import { CATCH_ALL, CatchAllMark, CLASSES, StatusBadge } from "@/components/tools/marks";
import { Allowed } from "@/components/ui/allowed";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Id } from "@/components/ui/code";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { EmptyState, QueryState } from "@/components/ui/states";
import { Tabs } from "@/components/ui/tabs";
import { toolStatuses } from "@/lib/catalog/tool-status";
import { CardTab } from "./card/card-tab";
import { Definition } from "./definition";
import { OverlayTab } from "./overlay/overlay-tab";
import { CallPolicy } from "./policy/call-policy";
import { EnableButton } from "./policy/enable-button";
import { PolicyCount, ToolPolicies } from "./policy/tool-policies";
import { ToolRule } from "./policy/tool-rule";
import { LOOK_AGAIN_MS, shownVersionOf, type Tool } from "./tool";
import { Timeline } from "./versions/timeline";

const BACK = { href: "/tools", label: "Tools" };

export function ToolPage({ id }: { id: string }): ReactNode {
  const tool = useApiQuery(
    "GET /api/v1/tools/{id}",
    { params: { id } },
    { refetchInterval: LOOK_AGAIN_MS },
  );
  if (isApiError(tool.error, "not_found")) {
    return (
      <Page>
        <PageHeader title={<Id>{id}</Id>} back={BACK} />
        <EmptyState icon={SearchX} title="There is no such tool">
          Check the id, or{" "}
          <Link className="link" href={urlOf("/tools", { query: { q: id } })}>
            search for it
          </Link>
          . A source's tools appear once it has been synced.
        </EmptyState>
      </Page>
    );
  }
  return (
    <Page>
      <QueryState query={tool}>{(loaded) => <Loaded tool={loaded} />}</QueryState>
    </Page>
  );
}

function Loaded({ tool }: { tool: Tool }): ReactNode {
  const waiting = tool.pendingVersion !== null && <Badge tone="accent">To review</Badge>;
  const misfit = tool.overlayMisfit !== null && <Badge tone="danger">Does not fit</Badge>;
  const access = (
    <div className="flex max-w-4xl flex-col gap-5">
      <ToolPolicies tool={tool} />
      <ToolRule tool={tool} />
      <CallPolicy tool={tool} />
    </div>
  );
  return (
    <>
      <Header tool={tool} />
      <Warnings tool={tool} />
      <Tabs
        label="Tool"
        keepMounted
        tabs={[
          { value: "card", label: "Card", content: <CardTab tool={tool} /> },
          { value: "definition", label: "Definition", content: <Definition tool={tool} /> },
          { value: "overlay", label: <>Overlay {misfit}</>, content: <OverlayTab tool={tool} /> },
          { value: "versions", label: <>Versions {waiting}</>, content: <Timeline tool={tool} /> },
          { value: "access", label: "Access", content: access },
          { value: "calls", label: "Calls", content: <ToolCalls tool={tool.id} /> },
        ]}
      />
    </>
  );
}

function Header({ tool }: { tool: Tool }): ReactNode {
  const params = { id: tool.id, version: shownVersionOf(tool) };
  const { data: shown } = useApiQuery(
    "GET /api/v1/tools/{id}/versions/{version}",
    { params },
    { refetchInterval: LOOK_AGAIN_MS },
  );
  const hasPending = tool.pendingVersion !== null;
  const statuses = shown ? toolStatuses(tool, { shown: shown.status, hasPending }) : [];
  return (
    <PageHeader
      back={BACK}
      title={<Id>{tool.id}</Id>}
      badges={
        <>
          {statuses.map((status) => (
            <StatusBadge key={status} status={status} />
          ))}
          {tool.catchAll && <CatchAllMark />}
        </>
      }
      description={
        <>
          Version {params.version} from{" "}
          <Link className="link" href={sourceHref(tool.source)}>
            {tool.source}
          </Link>
          {shown && ` · ${CLASSES[shown.sideEffect]}`}
          {shown?.sideEffect === "unknown" && " class, treated as write"}
          {shown?.definition.overlay && (
            <>
              {" · With an "}
              <Link className="link" href={overlayHref(tool.id)}>
                overlay
              </Link>
            </>
          )}
          <PolicyCount tool={tool} />
        </>
      }
      actions={
        <>
          <Button asChild>
            <Link href={urlOf("/runs", { query: { tool: tool.id } })}>
              <Activity /> Runs
            </Link>
          </Button>
          <Allowed to="PATCH /api/v1/tools/{id}">
            <EnableButton tool={tool} />
          </Allowed>
        </>
      }
    />
  );
}

function Warnings({ tool }: { tool: Tool }): ReactNode {
  if (!tool.listed) {
    return (
      <Callout title="Its source no longer lists this tool">
        Its card, overlay, rule and history are kept, and apply again if it returns.
      </Callout>
    );
  }
  return (
    <>
      {tool.overlayMisfit !== null && (
        <Callout tone="danger" title="Its overlay no longer fits">
          <p>{tool.overlayMisfit}</p>
          <Link className="link" href={overlayHref(tool.id)}>
            Mend or remove the overlay
          </Link>
        </Callout>
      )}
      {tool.sourceAccess === null && (
        <Callout tone="warn" title="Nobody is eligible for this tool">
          Its source has no access rule.{" "}
          <Link className="link" href={sourceHref(tool.source)}>
            Open {tool.source}
          </Link>{" "}
          to say who may use it.
        </Callout>
      )}
      {tool.catchAll && (
        <Callout tone="warn" title="This is a catch-all tool">
          {CATCH_ALL} Under Access, limit its arguments or have its calls approved.
        </Callout>
      )}
    </>
  );
}
