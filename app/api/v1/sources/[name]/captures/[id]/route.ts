import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { viewCapture } from "@/lib/traces/captures/view-captures";

export const GET = route(contracts.viewCapture, ({ ctx, params }) =>
  viewCapture(ctx, params.name, params.id),
);
