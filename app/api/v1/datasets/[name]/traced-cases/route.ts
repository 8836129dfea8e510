import { contracts } from "@/lib/api/contracts";
import { addTracedCase } from "@/lib/api/eval-operations";
import { route } from "@/lib/api/route";

export const POST = route(contracts.addTracedCase, ({ ctx, params, query, body }) =>
  addTracedCase(ctx, params.name, body, query),
);
