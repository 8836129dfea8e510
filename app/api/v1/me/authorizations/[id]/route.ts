import { contracts } from "@/lib/api/contracts";
import { me } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";
import { revokeAuthorization } from "@/lib/oauth/authorizations";

export const DELETE = route(contracts.revokeMyAuthorization, ({ ctx, params }) =>
  revokeAuthorization(ctx, params.id, me(ctx)),
);
