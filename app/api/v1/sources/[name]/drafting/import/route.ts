import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { importFile } from "@/lib/drafting/import-file";

export const POST = route(contracts.importDrafting, ({ ctx, params, body }) =>
  importFile(ctx, params.name, body),
);
