import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { enterRunNamed } from "@/lib/api/run-operations";
import { askUser } from "@/lib/execution/ask-user";

export const POST = route(contracts.askUser, async ({ ctx, params, body }) =>
  askUser(await enterRunNamed(ctx, params.id, body), body),
);
