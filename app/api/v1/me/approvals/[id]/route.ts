import { contracts } from "@/lib/api/contracts";
import { decideMine, me } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";
import { getOwnApproval } from "@/lib/execution/own-approvals";

export const GET = route(contracts.getMyApproval, ({ ctx, params }) =>
  getOwnApproval(ctx, me(ctx), params.id),
);

export const POST = route(contracts.decideMyApproval, ({ ctx, params, body }) =>
  decideMine(ctx, params.id, body),
);
