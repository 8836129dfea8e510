import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { cancelJob } from "@/lib/drafting/jobs";

export const POST = route(contracts.cancelDrafting, ({ ctx, params, body }) =>
  cancelJob(ctx, params.name, body.kind),
);
