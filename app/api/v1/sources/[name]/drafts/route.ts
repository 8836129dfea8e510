import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listDrafts } from "@/lib/drafting/list-drafts";

export const GET = route(contracts.listCardDrafts, ({ ctx, params, query }) =>
  listDrafts(ctx, params.name, query),
);
