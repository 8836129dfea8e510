import { keepingPolicies } from "@/lib/access/policy-escape";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { checkUseInstead } from "@/lib/catalog/check-use-instead";
import { readTool } from "@/lib/catalog/read-tool";
import { updateTool } from "@/lib/catalog/update-tool";

export const PATCH = route(contracts.updateTool, async ({ ctx, params, query, body, expected }) => {
  if (query.checkIds) await checkUseInstead(ctx, params.id, body.card);
  const reclassed = body.sideEffect === undefined ? [] : [params.id];
  return keepingPolicies(ctx, reclassed, (tx) => updateTool(tx, params.id, body, expected));
});

export const GET = route(contracts.getTool, ({ ctx, params }) => readTool(ctx, params.id));
