import { deleteAgent, getAgent, putAgent } from "@/lib/access/agents";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const GET = route(contracts.getAgent, ({ ctx, params }) => getAgent(ctx, params.name));

export const PUT = route(contracts.putAgent, ({ ctx, params, body, expected }) =>
  putAgent(ctx, params.name, body, expected),
);

export const DELETE = route(contracts.deleteAgent, ({ ctx, params, expected }) =>
  deleteAgent(ctx, params.name, expected),
);
