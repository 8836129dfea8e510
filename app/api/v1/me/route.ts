import { contracts } from "@/lib/api/contracts";
import { describeMe } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";

export const GET = route(contracts.getMe, ({ ctx }) => describeMe(ctx));
