import type { Approver, Asker } from "@/lib/access/asker";
import { evaluateCondition } from "@/lib/access/condition";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import type { SelectedCall } from "./select-call";

export interface ReasonToAsk {
  /** The user, only if all that ask say so. */
  approver: Approver;
  /** At least one, with the tool's own condition first. */
  askedBy: Asker[];
}

/** Undefined if the call needs no approval. A condition that throws asks. */
export function reasonToAsk(ctx: RunContext, call: SelectedCall): ReasonToAsk | undefined {
  const { id: tool, approval: condition } = call.version.tool;
  if (condition === null) return undefined;
  const result = charged(ctx, () => evaluateCondition(condition, ctx.subject, call.arguments));
  if (typeof result === "object" && result.limit) {
    const facts = { requestId: ctx.requestId, tool, limit: result.limit };
    ctx.log.warn(facts, "an approval condition went over its limit, and so asks");
  }
  if (result === false) return undefined;
  const approver = "operator";
  return { approver, askedBy: [{ condition, failed: result !== true, approver }] };
}
