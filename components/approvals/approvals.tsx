"use client";

import { RefreshCw, ShieldCheck } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { type Column, QueryTable } from "@/components/ui/data-table";
import { formatCount } from "@/components/ui/format";
import { Select } from "@/components/ui/input";
import { Page, PageHeader } from "@/components/ui/page-layout";
import { RelativeTime } from "@/components/ui/relative-time";
import { EmptyState } from "@/components/ui/states";
import { Segmented } from "@/components/ui/toggles";
import { isJsonObject, type JsonObject, stringifyJson } from "@/lib/client/json";
import { type Approval, deciderOf, originOf, STATUSES } from "./approval";
import { OpenedApproval } from "./opened-approval";
import { useHeldApprovals } from "./use-held-approvals";

const FILTERS = ["pending", "approved", "used", "denied", "expired", "all"] as const;
const APPROVERS = ["operator", "user"] as const;
/** More than a row has room for. */
const ARGUMENT_CHARS = 200;

/** The innermost names and their values, which is what tells two calls of one tool apart. */
function inBrief(args: JsonObject): string {
  const parts = Object.entries(args).map(([name, value]) =>
    isJsonObject(value) ? inBrief(value) : `${name}: ${stringifyJson(value)}`,
  );
  return parts.join(", ") || "{}";
}

function whoseOf(approval: Approval): string {
  const decider = deciderOf(approval);
  if (decider) return `by ${decider}`;
  return approval.approver === "user" ? "for the user" : "for an operator";
}

/** Neither wraps, so that no change of a status or a time can change a row's height. */
function TwoLines({ first, second }: { first: ReactNode; second: ReactNode }): ReactNode {
  return (
    <>
      <span className="block truncate">{first}</span>{" "}
      <span className="block truncate text-muted text-xs">{second}</span>
    </>
  );
}

const COLUMNS: Column<Approval>[] = [
  {
    header: "Call",
    className: "w-full max-w-0 font-mono text-[0.94em]",
    cell: ({ toolId, arguments: args }) => (
      <TwoLines
        first={<span className="font-medium">{toolId}</span>}
        second={args ? inBrief(args).slice(0, ARGUMENT_CHARS) : "Arguments erased"}
      />
    ),
  },
  {
    header: "For",
    hideBelow: "sm",
    className: "min-w-36 max-w-48",
    cell: ({ userId, tenantId }) => <TwoLines first={userId} second={`at ${tenantId}`} />,
  },
  {
    header: "From",
    hideBelow: "lg",
    className: "min-w-36 max-w-48",
    cell: (approval) => (
      <TwoLines first={originOf(approval)} second={approval.agent ?? "No agent"} />
    ),
  },
  {
    header: "Asked",
    hideBelow: "md",
    className: "min-w-24 text-muted",
    cell: ({ createdAt }) => <RelativeTime at={createdAt} />,
  },
  {
    header: "Status",
    className: "min-w-32 max-w-32 sm:min-w-44 sm:max-w-44",
    cell: (approval) => {
      const { tone, label } = STATUSES[approval.status];
      const isUsers = approval.status === "pending" && approval.approver === "user";
      const badge = <Badge tone={isUsers ? "neutral" : tone}>{label}</Badge>;
      return <TwoLines first={badge} second={whoseOf(approval)} />;
    },
  },
];

export function Approvals(): ReactNode {
  const [filter, setFilter] = useQueryState(
    "status",
    parseAsStringLiteral(FILTERS).withDefault("pending"),
  );
  const [approver, setApprover] = useQueryState("approver", parseAsStringLiteral(APPROVERS));
  const [openId, setOpenId] = useQueryState("approval");
  const { listing, arrived, refresh } = useHeldApprovals(
    filter === "all" ? null : filter,
    approver,
  );
  const empty = (
    <EmptyState
      icon={ShieldCheck}
      title={filter === "pending" ? "No call is waiting" : "No approvals here"}
    >
      A call waits here when a policy, or its tool’s own setting, asks for approval. A policy can
      ask the user in place of an operator.
    </EmptyState>
  );
  return (
    <Page>
      <PageHeader
        title="Approvals"
        description="Open a call to decide it. The list holds still until you refresh it."
      />
      {/* It never wraps by what the button says, which would push the rows down. */}
      <div className="flex justify-between gap-2 max-md:flex-col">
        <Segmented
          label="Status"
          value={filter}
          onChange={setFilter}
          options={FILTERS.map((value) => ({
            value,
            label: value === "all" ? "All" : STATUSES[value].label,
          }))}
        />
        <Select
          aria-label="Approver"
          className="md:mr-auto md:w-40"
          value={approver ?? ""}
          onChange={({ target }) =>
            setApprover(APPROVERS.find((one) => one === target.value) ?? null)
          }
        >
          <option value="">Any approver</option>
          <option value="operator">For an operator</option>
          <option value="user">For the user</option>
        </Select>
        <Button
          variant={arrived.count > 0 ? "primary" : "secondary"}
          aria-live="polite"
          onClick={refresh}
        >
          <RefreshCw />
          {arrived.count > 0
            ? `Show ${arrived.orMore ? "over " : ""}${formatCount(arrived.count, "new call")}`
            : "Refresh"}
        </Button>
      </div>
      <QueryTable
        label="Approvals"
        query={listing}
        empty={empty}
        columns={COLUMNS}
        rowKey={({ id }) => id}
        activeKey={openId}
        onOpen={({ id }) => setOpenId(id)}
      />
      {openId && <OpenedApproval key={openId} id={openId} onClose={() => setOpenId(null)} />}
    </Page>
  );
}
