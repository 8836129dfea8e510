import { contracts } from "@/lib/api/contracts";
import { linkForMe } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";

export const POST = route(contracts.createMyConnectLink, ({ ctx, params }) =>
  linkForMe(ctx, params.name),
);
