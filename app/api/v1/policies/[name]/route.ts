import { deletePolicy, getPolicy, putPolicy } from "@/lib/access/policies";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const GET = route(contracts.getPolicy, ({ ctx, params }) => getPolicy(ctx, params.name));

export const PUT = route(contracts.putPolicy, ({ ctx, params, body, expected }) =>
  putPolicy(ctx, params.name, body, expected),
);

export const DELETE = route(contracts.deletePolicy, ({ ctx, params, expected }) =>
  deletePolicy(ctx, params.name, expected),
);
