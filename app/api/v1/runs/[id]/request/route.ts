import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { recallRequest } from "@/lib/runs/recall-request";

export const GET = route(contracts.getRunRequest, ({ ctx, params }) =>
  recallRequest(ctx, params.id),
);
