import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { getReport } from "@/lib/gate/reports";

export const GET = route(contracts.getEval, ({ ctx, params }) => getReport(ctx, params.id));
