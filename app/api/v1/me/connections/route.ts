import { contracts } from "@/lib/api/contracts";
import { myConnections } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";

export const GET = route(contracts.listMyConnections, ({ ctx }) => myConnections(ctx));
