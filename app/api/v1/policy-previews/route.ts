import { previewPolicy } from "@/lib/access/policies";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const POST = route(contracts.previewPolicy, ({ ctx, query, body }) =>
  previewPolicy(ctx, body, query),
);
