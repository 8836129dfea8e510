import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { rejectDrafts } from "@/lib/drafting/review-drafts";

export const POST = route(contracts.rejectCardDrafts, ({ ctx, params, body }) =>
  rejectDrafts(ctx, params.name, body),
);
