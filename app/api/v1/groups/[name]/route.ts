import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { deleteGroup, getGroup, putGroup } from "@/lib/identity/groups";

export const GET = route(contracts.getGroup, ({ ctx, params }) => getGroup(ctx, params.name));

export const PUT = route(contracts.putGroup, ({ ctx, params, body, expected }) =>
  putGroup(ctx, params.name, body, expected),
);

export const DELETE = route(contracts.deleteGroup, ({ ctx, params, expected }) =>
  deleteGroup(ctx, params.name, expected),
);
