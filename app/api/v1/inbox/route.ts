import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listInbox } from "@/lib/inbox/list-inbox";

export const GET = route(contracts.listInbox, ({ ctx, query }) => listInbox(ctx, query));
