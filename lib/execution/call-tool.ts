import type { RunContext } from "@/lib/runs/run-context";
import { type EventDraft, inStage } from "@/lib/traces/record";
import { admit } from "./admit";
import { authorizeNow } from "./authorize-now";
import type { CallOutcome, CallRequest } from "./call-request";
import { dispatchOnce } from "./dispatch-once";
import type { Claim } from "./ledger";
import { limitRate } from "./limit-rate";
import { selectCall } from "./select-call";

function traceOf(admitted: CallOutcome | Claim): EventDraft<"authorize"> {
  const { callId } = admitted;
  if (!("status" in admitted)) {
    return { outcome: "allowed", detail: { callId, approvalId: admitted.approval?.id } };
  }
  return admitted.status === "approval_required"
    ? { outcome: "approval_required", detail: { callId, approvalId: admitted.approvalId } }
    : { outcome: "replayed", detail: { callId } };
}

export async function callTool(ctx: RunContext, request: CallRequest): Promise<CallOutcome> {
  const call = await selectCall(ctx, request);
  const { tool, number } = call.version;
  const admitted = await inStage(ctx, "authorize", async (event) => {
    event.toolId = tool.id;
    event.version = number;
    await authorizeNow(ctx, call);
    await limitRate(ctx, tool.id);
    const next = await admit(ctx, call);
    Object.assign(event, traceOf(next));
    return next;
  });
  return "status" in admitted ? admitted : dispatchOnce(ctx, call, admitted);
}
