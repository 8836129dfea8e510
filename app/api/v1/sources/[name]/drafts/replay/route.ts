import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { replayDrafts } from "@/lib/drafting/review-drafts";

export const POST = route(contracts.replayCardDrafts, ({ ctx, params, body }) =>
  replayDrafts(ctx, params.name, body),
);
