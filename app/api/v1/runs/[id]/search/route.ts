import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { enterRunNamed } from "@/lib/api/run-operations";
import { searchSnapshot } from "@/lib/discovery/search-snapshot";

export const POST = route(contracts.searchTools, async ({ ctx, params, body }) =>
  searchSnapshot(await enterRunNamed(ctx, params.id, body), body),
);
