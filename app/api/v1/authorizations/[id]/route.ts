import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { revokeAuthorization } from "@/lib/oauth/authorizations";

export const DELETE = route(contracts.revokeAuthorization, ({ ctx, params }) =>
  revokeAuthorization(ctx, params.id),
);
