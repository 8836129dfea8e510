import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listGroups } from "@/lib/identity/groups";

export const GET = route(contracts.listGroups, async ({ ctx }) => ({
  items: await listGroups(ctx),
  claim: ctx.config.TOOLCRIB_OIDC_GROUPS_CLAIM,
}));
