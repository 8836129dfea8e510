import { callOrRead } from "@/lib/api/call-operations";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const POST = route(contracts.callTool, ({ ctx, params, body }) =>
  callOrRead(ctx, params.id, body),
);
