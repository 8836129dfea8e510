import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { recallRequestForCaller } from "@/lib/api/run-operations";

export const GET = route(contracts.getRunRequest, ({ ctx, params }) =>
  recallRequestForCaller(ctx, params.id),
);
