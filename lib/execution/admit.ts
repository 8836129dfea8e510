import { isDown } from "@/lib/catalog/source-health";
import { Failure } from "@/lib/platform/errors";
import type { RunContext } from "@/lib/runs/run-context";
import type { OpenConnection } from "@/lib/sources/connections/open-connection";
import { findApproval, requestApproval } from "./approval-gate";
import type { CallOutcome } from "./call-request";
import { type Claim, claim, findEarlierOutcome, type GrantedApproval } from "./ledger";
import type { ReasonToAsk } from "./reason-to-ask";
import { requireConnection } from "./require-connection";
import type { SelectedCall } from "./select-call";

export type Admitted = Claim & { connection?: OpenConnection };

export function refuseIfDown({ version }: SelectedCall, connection?: OpenConnection): void {
  if (!isDown(version.tool.source, connection?.baseUrl)) return;
  const message = "The tool's backend is down, so the call was not sent. Try again later.";
  const explanation = { reason: "the source is down" };
  throw new Failure("backend_unavailable", message, { stage: "execute", explanation });
}

/** Replay, connection and approval: the call's outcome if it ends there, or what it may go on with. */
export async function clear(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk | undefined,
): Promise<CallOutcome | { connection?: OpenConnection; approval?: GrantedApproval }> {
  for (;;) {
    const earlier = await findEarlierOutcome(ctx, call);
    if (earlier) return earlier;
    const connection = await requireConnection(ctx, call);
    if (!reason) return { connection };
    const approval = await findApproval(ctx, call, reason);
    if (approval) return "status" in approval ? approval : { connection, approval };
    // A twin of this request may have used the approval since we looked for its key.
    if (!(await findEarlierOutcome(ctx, call))) await requestApproval(ctx, call, reason);
  }
}

/**
 * Clears a call and claims it for dispatch. A request that loses a race for the key or the approval
 * starts over, and finds what the winner left.
 */
export async function admit(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk | undefined,
): Promise<CallOutcome | Admitted> {
  for (;;) {
    const cleared = await clear(ctx, call, reason);
    if ("status" in cleared) return cleared;
    const { connection, approval } = cleared;
    refuseIfDown(call, connection);
    const claimed = await claim(ctx, call, approval);
    if (claimed) return { ...claimed, connection };
  }
}
