import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { readToolCalls } from "@/lib/traces/calls/count-calls";

export const GET = route(contracts.listToolCalls, ({ ctx, query }) => readToolCalls(ctx, query));
