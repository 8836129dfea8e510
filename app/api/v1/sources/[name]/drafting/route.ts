import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { draftingOverview } from "@/lib/drafting/list-drafts";

export const GET = route(contracts.getDrafting, ({ ctx, params }) =>
  draftingOverview(ctx, params.name),
);
