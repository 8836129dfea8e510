import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { previewOverlay } from "@/lib/catalog/preview-overlay";

export const POST = route(contracts.previewOverlay, ({ ctx, params, body }) =>
  previewOverlay(ctx, params.id, body),
);
