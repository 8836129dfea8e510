import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listSources } from "@/lib/api/source-operations";
import { captureDays } from "@/lib/catalog/capture-setting";

export const GET = route(contracts.listSources, async ({ ctx }) => ({
  items: await listSources(ctx),
  captureDays: captureDays(ctx.config),
}));
