import { contracts } from "@/lib/api/contracts";
import { me } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";
import { listAuthorizations } from "@/lib/oauth/authorizations";

export const GET = route(contracts.listMyAuthorizations, ({ ctx, query }) =>
  listAuthorizations(ctx, { ...query, ...me(ctx) }),
);
