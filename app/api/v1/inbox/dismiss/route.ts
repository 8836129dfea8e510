import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { dismissItems } from "@/lib/inbox/decisions";

export const POST = route(contracts.dismissItems, ({ ctx, body }) => dismissItems(ctx, body.ids));
