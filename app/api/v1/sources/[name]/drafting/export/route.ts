import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { exportFiles } from "@/lib/drafting/export-files";

export const POST = route(contracts.exportDrafting, ({ ctx, params, body }) =>
  exportFiles(ctx, params.name, body),
);
