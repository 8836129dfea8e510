import type { Approver, Asker } from "@/lib/access/asker";
import { guardsOf } from "@/lib/access/policies-on";
import type { FailedCondition } from "@/lib/access/rule";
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

type Judged = Pick<SelectedCall, "version" | "arguments">;

const found = new WeakMap<Judged, ReasonToAsk>();

/** Undefined if the call needs no approval. A condition that throws asks. */
export function reasonToAsk(ctx: RunContext, call: Judged): ReasonToAsk | undefined {
  const { approval } = guardsOf(ctx.mirror, call.version);
  const asking = judgeGuards(ctx, call, "approval", approval).filter(
    ({ failed }) => failed?.actual[0] !== "false",
  );
  if (asking.length === 0) return undefined;
  const stopped = asking.find(({ failed }) => failed?.actual[0]?.startsWith("over "));
  if (stopped) {
    const limit = stopped.failed?.actual[0]?.slice("over ".length);
    const { policy } = stopped.guard;
    const facts = { requestId: ctx.requestId, tool: call.version.tool.id, policy, limit };
    ctx.log.warn(facts, "an approval condition went over its limit, and so asks");
  }
  const thrown = asking.find(({ failed }) => failed)?.failed;
  const reason: ReasonToAsk = {
    approver: asking.every(({ guard }) => guard.approver === "user") ? "user" : "operator",
    askedBy: asking.map(({ guard, failed }) => ({ ...guard, failed: failed !== undefined })),
    unevaluated: thrown && { ...thrown, error: undefined },
  };
  found.set(call, reason);
  return reason;
}

/** What `reasonToAsk` said of this call. To ask again would cost as much, and might differ. */
export function reasonFound(call: SelectedCall): ReasonToAsk | undefined {
  return found.get(call);
}
