import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";
import { countSourceCaptures, eraseSourceCaptures } from "@/lib/api/source-operations";

export const GET = route(contracts.countCaptures, ({ ctx, params }) =>
  countSourceCaptures(ctx, params.name),
);

export const DELETE = route(contracts.eraseCaptures, ({ ctx, params }) =>
  eraseSourceCaptures(ctx, params.name),
);
