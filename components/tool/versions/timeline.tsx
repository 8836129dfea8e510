"use client";

import { useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { useApiPages } from "@/components/api/hooks";
import { toolHref } from "@/components/shell/navigation";
import { STATUSES, StatusBadge } from "@/components/tools/marks";
import { Allowed } from "@/components/ui/allowed";
import { StatusDot } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Id } from "@/components/ui/code";
import { Pager } from "@/components/ui/data-table";
import { Disclosure } from "@/components/ui/disclosure";
import { formatDateTime } from "@/components/ui/format";
import { RelativeTime } from "@/components/ui/relative-time";
import { QueryState } from "@/components/ui/states";
import { heldBy, LOOK_AGAIN_MS, type Tool } from "../tool";
import { ActivateDialog, DeprecateDialog, RevokeDialog, type Version } from "./version-dialogs";
import { VersionDiff } from "./version-diff";

function hasStatus(...statuses: Version["status"][]): (version: Version) => boolean {
  return ({ status }) => statuses.includes(status);
}

const ACTIONS = [
  { label: "Activate", fits: (version: Version) => version.canActivate, Dialog: ActivateDialog },
  { label: "Deprecate", fits: hasStatus("active"), Dialog: DeprecateDialog },
  { label: "Edit deprecation", fits: hasStatus("deprecated"), Dialog: DeprecateDialog },
  { label: "Revoke", fits: hasStatus("pending", "active", "deprecated"), Dialog: RevokeDialog },
];

export function Timeline({ tool }: { tool: Tool }): ReactNode {
  // The tab stays mounted while another is open, and counting live runs is not free.
  const [tab] = useQueryState("tab");
  const versions = useApiPages(
    "GET /api/v1/tools/{id}/versions",
    { params: { id: tool.id } },
    { enabled: tab === "versions", refetchInterval: LOOK_AGAIN_MS },
  );
  return (
    <Card className="max-w-4xl">
      <QueryState query={versions}>
        {({ items }) => (
          <ol aria-label="Versions" className="p-4">
            {items.map((version) => (
              <Entry
                key={version.version}
                version={version}
                all={items}
                enabled={tool.enabled}
                onAction={versions.refetch}
              />
            ))}
          </ol>
        )}
      </QueryState>
      <Pager paging={versions.paging} total={versions.data?.total} />
    </Card>
  );
}

interface EntryProps {
  version: Version;
  all: Version[];
  enabled: boolean;
  /** A dialog must quote the runs that are live now, not when the page was opened. */
  onAction: () => void;
}

function Entry({ version, all, enabled, onAction }: EntryProps): ReactNode {
  const { version: number, status } = version;
  const [action, setAction] = useState<(typeof ACTIONS)[number]>();
  const [comparing, setComparing] = useState(version === all[0] || status === "pending");
  const from = version.comparedWith;
  const actions = ACTIONS.filter(({ fits }) => fits(version));
  return (
    <li aria-label={`Version ${number}`} className="group flex gap-3">
      <div className="flex flex-col items-center">
        <StatusDot tone={STATUSES[status].tone} className="h-7 shrink-0" />
        <span className="flex-1 border-l group-last:hidden" />
      </div>
      <div className="flex min-w-0 flex-1 flex-col gap-1 pb-6 group-last:pb-0">
        <div className="flex min-h-7 flex-wrap items-center gap-2">
          <h2 className="font-semibold">Version {number}</h2>
          <StatusBadge status={status} />
          <RelativeTime at={version.createdAt} className="flex-1 text-muted text-xs" />
          <Allowed to="POST /api/v1/tools/{id}/versions/{version}/revoke">
            <div className="flex flex-wrap gap-2">
              {actions.map((one) => (
                <Button
                  key={one.label}
                  size="sm"
                  variant={status === "pending" && one === actions[0] ? "primary" : "secondary"}
                  onClick={() => {
                    setAction(one);
                    onAction();
                  }}
                >
                  {one.label}
                </Button>
              ))}
            </div>
          </Allowed>
        </div>
        <Standing version={version} enabled={enabled} />
        {(from !== null || status === "pending") && (
          <Disclosure
            summary={from ? `Changes from version ${from}` : "Its definition"}
            open={comparing}
            onToggle={(event) => setComparing(event.currentTarget.open)}
          >
            {comparing && <VersionDiff id={version.toolId} from={from} to={number} />}
          </Disclosure>
        )}
      </div>
      {action && (
        <action.Dialog
          version={version}
          active={all.find((one) => one.status === "active")}
          onClose={() => setAction(undefined)}
        />
      )}
    </li>
  );
}

function reachOf({ status, hasEnded, liveRuns }: Version, enabled: boolean): string {
  if (status === "revoked") return "No run can call it";
  if (hasEnded) return "It is past its sunset, so no run can call it";
  if (status === "pending") return "No run gets it until it is activated";
  return enabled ? heldBy(liveRuns) : "The tool is disabled, so no run can call it";
}

function Standing({ version, enabled }: { version: Version; enabled: boolean }): ReactNode {
  const { toolId, status, explanation, replacement, sunsetAt } = version;
  return (
    <div className="wrap-anywhere text-muted">
      {explanation && <p className="text-fg">{explanation}</p>}
      <p>
        {reachOf(version, enabled)}.
        {replacement && replacement !== toolId && (
          <>
            {" Replaced by "}
            <Id href={toolHref(replacement)} className="link">
              {replacement}
            </Id>
            .
          </>
        )}
        {status === "deprecated" && !replacement && " Terminal: nothing replaces it."}
        {status === "deprecated" && sunsetAt && ` Sunset: ${formatDateTime(sunsetAt)}.`}
      </p>
    </div>
  );
}
