import { contracts } from "@/lib/api/contracts";
import { me } from "@/lib/api/me-operations";
import { route } from "@/lib/api/route";
import { listWaitingCalls } from "@/lib/execution/own-approvals";

export const GET = route(contracts.listMyApprovals, ({ ctx }) => listWaitingCalls(ctx, me(ctx)));
