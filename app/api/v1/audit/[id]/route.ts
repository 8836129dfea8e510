import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { getAuditEntry } from "@/lib/platform/list-audit";

export const GET = route(contracts.getAuditEntry, ({ ctx, params }) =>
  getAuditEntry(ctx, params.id),
);
