import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listOperators } from "@/lib/identity/manage-operators";
import { operatorView } from "@/lib/identity/operator-view";
import { createOperator } from "@/lib/identity/operators";

export const GET = route(contracts.listOperators, ({ ctx }) => listOperators(ctx));

export const POST = route(contracts.createOperator, async ({ ctx, body }) =>
  operatorView(ctx, await createOperator(ctx, body)),
);
