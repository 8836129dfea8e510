import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { sourceImpact } from "@/lib/api/source-impact";

export const POST = route(contracts.previewSourceChange, ({ ctx, params, body }) =>
  sourceImpact(ctx, params.name, body),
);
