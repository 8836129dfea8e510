import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { enterRunNamed } from "@/lib/api/run-operations";
import { searchSnapshot } from "@/lib/discovery/search-snapshot";

export const POST = route(contracts.searchTools, async ({ ctx, params, body, request }) =>
  searchSnapshot(await enterRunNamed({ ...ctx, signal: request.signal }, params.id), body),
);
