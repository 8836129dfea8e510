import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { enterRunNamed } from "@/lib/api/run-operations";
import { readResult } from "@/lib/execution/results/read-result";

export const POST = route(contracts.readResult, async ({ ctx, params: { id, resultId }, body }) =>
  readResult(await enterRunNamed(ctx, id, { resultId }), { ...body, resultId }),
);
