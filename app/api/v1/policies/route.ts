import { listPolicies } from "@/lib/access/policies";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const GET = route(contracts.listPolicies, ({ ctx }) => listPolicies(ctx));
