import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listAuthorizations } from "@/lib/oauth/authorizations";

export const GET = route(contracts.listAuthorizations, ({ ctx, query }) =>
  listAuthorizations(ctx, { ...query, tenantId: query.tenant, userId: query.user }),
);
