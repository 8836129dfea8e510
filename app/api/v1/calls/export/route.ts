import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { exportCalls } from "@/lib/traces/calls/export-calls";

export const GET = route(contracts.exportCalls, ({ ctx, query }) => exportCalls(ctx, query));
