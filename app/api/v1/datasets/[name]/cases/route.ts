import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { addCase } from "@/lib/datasets/change-dataset";

export const POST = route(contracts.addCase, ({ ctx, params, query, body }) =>
  addCase(ctx, params.name, body, query),
);
