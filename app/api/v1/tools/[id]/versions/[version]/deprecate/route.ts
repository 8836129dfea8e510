import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { deprecateVersion } from "@/lib/catalog/change-version";

export const POST = route(contracts.deprecateVersion, ({ ctx, params, body, expected }) =>
  deprecateVersion(ctx, { ...params, ...body }, expected),
);
