import { keepingPolicies } from "@/lib/access/policy-escape";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { activateVersion } from "@/lib/catalog/change-version";

export const POST = route(contracts.activateVersion, ({ ctx, params }) =>
  keepingPolicies(ctx, [params.id], (tx) => activateVersion(tx, params)),
);
