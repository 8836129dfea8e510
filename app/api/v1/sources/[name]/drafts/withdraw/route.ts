import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { withdrawDrafts } from "@/lib/drafting/review-drafts";

export const POST = route(contracts.withdrawCardDrafts, ({ ctx, params, body }) =>
  withdrawDrafts(ctx, params.name, body.toolIds),
);
