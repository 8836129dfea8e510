import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { acceptDrafts } from "@/lib/drafting/review-drafts";

export const POST = route(contracts.acceptCardDrafts, ({ ctx, params, body }) =>
  acceptDrafts(ctx, params.name, body),
);
