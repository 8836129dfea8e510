import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { startJob } from "@/lib/drafting/jobs";

export const POST = route(contracts.startDrafting, ({ ctx, params, body }) =>
  startJob(ctx, params.name, body),
);
