import { useApiPages, useApiQuery } from "@/components/api/hooks";
import type { Paging } from "@/components/ui/data-table";
import { refreshOrSay } from "@/components/ui/refresh-button";
import type { Loadable } from "@/components/ui/states";
import { type Approval, isOpen, POLL_MS } from "./approval";

const PAGE = 20;

interface HeldApprovals {
  listing: Loadable<{ items: Approval[]; total: number }> & { paging: Paging };
  /** The calls that would come in above the first row, and whether there may be more of them. */
  arrived: { count: number; orMore: boolean };
  refresh: () => void;
}

/**
 * A page whose rows stay where they are until the operator asks for others. Only their statuses
 * follow the server.
 */
export function useHeldApprovals(
  status: Approval["status"] | null,
  approver: Approval["approver"] | null,
): HeldApprovals {
  const query = { status, approver, limit: PAGE };
  const held = useApiPages(
    "GET /api/v1/approvals",
    { query },
    {
      // Not even the reload that follows every change reads a static query again.
      staleTime: "static",
      gcTime: 0,
      // An empty page has no row to move.
      refetchInterval: ({ state }) => (state.data?.items.length === 0 ? POLL_MS : false),
    },
  );
  const rows = held.data?.items ?? [];
  const id = rows.filter(isOpen).map((row) => row.id);
  const current = useApiQuery(
    "GET /api/v1/approvals",
    { query: { id } },
    { enabled: id.length > 0, gcTime: 0, refetchInterval: POLL_MS },
  );

  const top = held.paging.page === 1 && !held.isPlaceholderData ? rows[0] : undefined;
  const newest = useApiQuery(
    "GET /api/v1/approvals",
    // Another limit than the page's makes it another query, and tells of a full page of arrivals.
    { query: { ...query, limit: PAGE + 1 } },
    { enabled: top !== undefined, gcTime: 0, refetchInterval: POLL_MS },
  );
  const arrived = newest.data?.items.filter((one) => top && one.createdAt > top.createdAt) ?? [];

  const items = rows.map((row) => current.data?.items.find((one) => one.id === row.id) ?? row);
  return {
    listing: { ...held, data: held.data && { ...held.data, items } },
    arrived: { count: Math.min(arrived.length, PAGE), orMore: arrived.length > PAGE },
    refresh: () => void refreshOrSay(held.refetch),
  };
}
