import type { Approver, Asker } from "@/lib/access/asker";
import { guardsOf } from "@/lib/access/policies-on";
import { type FailedCondition, failureOf } from "@/lib/access/rule";
import type { RunContext } from "@/lib/runs/run-context";
import { judgeGuards } from "./judge-guards";
import type { SelectedCall } from "./select-call";

export interface ReasonToAsk {
  /** The user, only if all that ask say so. */
  approver: Approver;
  /** At least one, with the tool's own condition first. */
  askedBy: Asker[];
  /** The first condition that was neither true nor false, less what may quote a value. */
  unevaluated?: FailedCondition;
}

/** Undefined if the call needs no approval. A condition that throws asks. */
export function reasonToAsk(
  ctx: RunContext,
  call: Pick<SelectedCall, "version" | "arguments">,
): ReasonToAsk | undefined {
  const { approval } = guardsOf(ctx.mirror, call.version);
  const asking = judgeGuards(ctx, call, approval).filter(({ result }) => result !== false);
  if (asking.length === 0) return undefined;

  const faults = asking.flatMap(({ guard, result }) =>
    typeof result === "boolean" ? [] : { ...guard, fault: result },
  );
  const stopped = faults.find(({ fault }) => fault.limit);
  if (stopped) {
    const { policy, fault } = stopped;
    const tool = call.version.tool.id;
    const facts = { requestId: ctx.requestId, tool, policy, limit: fault.limit };
    ctx.log.warn(facts, "an approval condition went over its limit, and so asks");
  }
  const [first] = faults;
  const [unevaluated] = first ? failureOf("approval", first.condition, first.fault) : [];
  // An owner names any user, whose product must not show them a call that they never made.
  const isUsers = !ctx.run.ownerId && asking.every(({ guard }) => guard.approver === "user");
  return {
    approver: isUsers ? "user" : "operator",
    askedBy: asking.map(({ guard, result }) => ({ ...guard, failed: result !== true })),
    unevaluated: unevaluated && { ...unevaluated, error: undefined },
  };
}
