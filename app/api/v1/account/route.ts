import { getAccount } from "@/lib/api/account";
import { contracts } from "@/lib/api/contracts";
import { route } from "@/lib/api/route";

export const GET = route(contracts.getAccount, ({ ctx }) => getAccount(ctx.config, ctx.caller));
