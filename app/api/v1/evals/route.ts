import { contracts } from "@/lib/api/contracts";
import { requestEval } from "@/lib/api/eval-operations";
import { route } from "@/lib/api/route";
import { listReports } from "@/lib/gate/reports";

export const GET = route(contracts.listEvals, ({ ctx, query }) => listReports(ctx, query));

export const POST = route(contracts.startEval, ({ ctx, query, body }) =>
  requestEval(ctx, body, query),
);
