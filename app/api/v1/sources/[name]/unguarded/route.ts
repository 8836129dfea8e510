import { listUnguarded } from "@/lib/access/policy-coverage";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const GET = route(contracts.listUnguardedTools, ({ ctx, params, query }) =>
  listUnguarded(ctx, params.name, query),
);
