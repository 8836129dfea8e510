import { listPoliciesOn } from "@/lib/access/policy-coverage";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const GET = route(contracts.listToolPolicies, ({ ctx, params }) =>
  listPoliciesOn(ctx, params.id),
);
