import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { resumeJob } from "@/lib/drafting/jobs";

export const POST = route(contracts.resumeDrafting, ({ ctx, params, body }) =>
  resumeJob(ctx, params.name, body.kind),
);
