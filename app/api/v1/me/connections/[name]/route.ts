import { contracts } from "@/lib/api/contracts";
import { disconnectMe } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";

export const DELETE = route(contracts.deleteMyConnection, ({ ctx, params }) =>
  disconnectMe(ctx, params.name),
);
