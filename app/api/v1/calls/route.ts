import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { listCalls } from "@/lib/traces/calls/list-calls";

export const GET = route(contracts.listCalls, ({ ctx, query }) => listCalls(ctx, query));
