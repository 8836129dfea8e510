import type { DeciderContext } from "@/lib/execution/decide-approval";
import { isOperator } from "./authenticate";
import type { ApiContext } from "./route";

/** Says what a caller is to an approval: an operator, or the product that speaks for its users. */
export function atApprovals(ctx: ApiContext): DeciderContext {
  return { ...ctx, isProduct: !isOperator(ctx.caller), isKey: ctx.caller.kind === "key" };
}
