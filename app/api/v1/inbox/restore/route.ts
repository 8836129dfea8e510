import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { restoreItems } from "@/lib/inbox/decisions";

export const POST = route(contracts.restoreItems, ({ ctx, body }) => restoreItems(ctx, body.ids));
