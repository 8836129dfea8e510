import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { enterRunNamed } from "@/lib/api/run-operations";
import { callTool } from "@/lib/execution/call-tool";

export const POST = route(contracts.callTool, async ({ ctx, params, body }) =>
  callTool(await enterRunNamed(ctx, params.id, body), body),
);
