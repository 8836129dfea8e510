import { keepingPolicies } from "@/lib/access/policy-escape";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { decideReviews } from "@/lib/catalog/decide-reviews";
import { listReviews } from "@/lib/catalog/list-reviews";

export const GET = route(contracts.listReviews, ({ ctx, query }) => listReviews(ctx, query));

export const POST = route(contracts.decideReviews, ({ ctx, body }) => {
  const activated = body.decision === "activate" ? body.versions.map(({ id }) => id) : [];
  return keepingPolicies(ctx, activated, (tx) => decideReviews(tx, body));
});
