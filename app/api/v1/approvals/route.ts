import { atApprovals } from "@/lib/api/approval-operations";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listApprovals } from "@/lib/execution/approvals";

export const GET = route(contracts.listApprovals, ({ ctx, query }) =>
  listApprovals(atApprovals(ctx), query),
);
