import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import {
  getOperator,
  removeOperator,
  setOperatorRole,
  tagOperator,
} from "@/lib/identity/manage-operators";

export const GET = route(contracts.getOperator, async ({ ctx, params }) =>
  tagOperator(await getOperator(ctx, params.id)),
);

export const PATCH = route(contracts.setOperatorRole, ({ ctx, params, body, expected }) =>
  setOperatorRole(ctx, { ...params, ...body }, expected),
);

export const DELETE = route(contracts.removeOperator, ({ ctx, params }) =>
  removeOperator(ctx, params.id),
);
