import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { replaceCase } from "@/lib/datasets/change-dataset";

export const PUT = route(contracts.replaceCase, ({ ctx, params, body }) =>
  replaceCase(ctx, params, body),
);

export const DELETE = route(contracts.removeCase, ({ ctx, params }) => replaceCase(ctx, params));
