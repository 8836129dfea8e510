import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { decideApproval, getApproval } from "@/lib/execution/approvals";

export const GET = route(contracts.getApproval, ({ ctx, params }) => getApproval(ctx, params.id));

export const POST = route(contracts.decideApproval, ({ ctx, params, body }) =>
  decideApproval(ctx, params.id, body.decision),
);
