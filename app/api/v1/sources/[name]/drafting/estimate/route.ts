import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { estimateJob } from "@/lib/drafting/jobs";

export const POST = route(contracts.estimateDrafting, ({ ctx, params, body }) =>
  estimateJob(ctx, params.name, body),
);
