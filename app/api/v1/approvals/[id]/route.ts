import { atApprovals } from "@/lib/api/approval-operations";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { getApproval } from "@/lib/execution/approvals";
import { decideApproval } from "@/lib/execution/decide-approval";

export const GET = route(contracts.getApproval, ({ ctx, params }) =>
  getApproval(atApprovals(ctx), params.id),
);

export const POST = route(contracts.decideApproval, ({ ctx, params, body }) =>
  decideApproval(atApprovals(ctx), params.id, body),
);
