import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { readTraceForCaller } from "@/lib/api/run-operations";

export const GET = route(contracts.getTrace, ({ ctx, params, query }) =>
  readTraceForCaller(ctx, params.id, query),
);
