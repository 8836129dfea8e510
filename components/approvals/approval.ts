import type { UseQueryResult } from "@tanstack/react-query";
import { useApiQuery } from "@/components/api/hooks";
import type { ApiError } from "@/components/api/request";
import type { Item } from "@/components/api/routes";
import type { Tone } from "@/components/ui/badge";

export type Approval = Item<"GET /api/v1/approvals">;

export const POLL_MS = 3000;

export const STATUSES: Record<Approval["status"], { label: string; tone: Tone }> = {
  pending: { label: "Pending", tone: "warn" },
  approved: { label: "Approved", tone: "accent" },
  used: { label: "Used", tone: "ok" },
  denied: { label: "Denied", tone: "danger" },
  expired: { label: "Expired", tone: "neutral" },
};

const ORIGINS: Record<NonNullable<Approval["origin"]>, string> = {
  agent: "Agent run",
  mcp: "MCP client",
  playground: "Playground",
  eval: "Eval",
};

export function originOf({ origin }: Approval): string {
  return origin ? ORIGINS[origin] : "Unknown";
}

export function deciderOf({ decidedAs, decidedBy, userId }: Approval): string | null {
  return decidedAs === "user" ? userId : decidedBy;
}

/** Where a user made their decision, to follow "approved" or "denied". */
export function placeOfDecision(decidedVia: string): string {
  if (decidedVia === "page") return "on their page";
  const [, credential] = /^mcp:(.*)/s.exec(decidedVia) ?? [];
  return credential ? `in their MCP client (${credential})` : `through ${decidedVia}`;
}

/** Whether its status can still change. */
export function isOpen({ status }: Pick<Approval, "status">): boolean {
  return status === "pending" || status === "approved";
}

/** One approval, followed for as long as it is open. */
export function useApproval(id: string): UseQueryResult<Approval, ApiError> {
  return useApiQuery(
    "GET /api/v1/approvals/{id}",
    { params: { id } },
    {
      gcTime: 0,
      refetchInterval: ({ state: { data } }) => (data && isOpen(data) ? POLL_MS : false),
    },
  );
}
