import { isFailure } from "@/lib/platform/errors";
import { limitCalls } from "@/lib/runs/limit-rate";
import type { RunContext } from "@/lib/runs/run-context";
import { type EventDraft, inStage } from "@/lib/traces/record";
import { type Admitted, admit } from "./admit";
import { authorizeNow } from "./authorize-now";
import type { Answer, CallOutcome, CallRequest } from "./call-request";
import { dispatchOnce } from "./dispatch-once";
import { type ReasonToAsk, reasonToAsk } from "./reason-to-ask";
import { fitAnswer } from "./results/fit-answer";
import { refuseIfBacklogged } from "./results/fit-thread";
import { type SelectedCall, selectCall } from "./select-call";

/** A call that was only decided: nothing was sent, and no approval was raised. */
export interface Withheld {
  status: "withheld";
  decision: "allowed" | "approval_required";
}

function traceOf(admitted: CallOutcome | Withheld | Admitted): EventDraft<"authorize"> {
  if ("decision" in admitted) return { outcome: admitted.decision, detail: {} };
  const { callId } = admitted;
  if (!("status" in admitted)) {
    const { id: approvalId, decidedVia } = admitted.approval ?? {};
    return { outcome: "allowed", detail: { callId, approvalId, decidedVia } };
  }
  return admitted.status === "approval_required"
    ? { outcome: "approval_required", detail: { callId, approvalId: admitted.approvalId } }
    : { outcome: "replayed", detail: { callId } };
}

type Admission<Unsent> = (
  call: SelectedCall,
  reason: ReasonToAsk | undefined,
) => Promise<Admitted | Unsent>;

/** The path of every call. Once it is authorized, `admission` claims it for dispatch or ends it. */
export async function decideCall<Unsent extends CallOutcome | Withheld>(
  ctx: RunContext,
  request: CallRequest,
  admission: Admission<Unsent>,
): Promise<{ call: SelectedCall; admitted: Admitted | Answer | Unsent }> {
  const call = await selectCall(ctx, request);
  const admitted = await inStage(ctx, "authorize", async (event) => {
    event.toolId = call.version.tool.id;
    event.version = call.version.number;
    await authorizeNow(ctx, call);
    const reason = reasonToAsk(ctx, call);
    const next = await admission(call, reason).catch((error: unknown) => {
      if (isFailure(error, "approval_denied")) event.detail = { ...reason };
      throw error;
    });
    Object.assign(event, traceOf(next));
    if (event.outcome !== "replayed") Object.assign(event.detail, reason);
    // An approval that waits for an operator goes on doing so, though its policy is loosened.
    if ("approver" in next) event.detail.approver = next.approver;
    return "result" in next ? fitAnswer(ctx, call, next, event.detail) : next;
  });
  return { call, admitted };
}

export async function callThrough<Unsent extends CallOutcome | Withheld>(
  ctx: RunContext,
  request: CallRequest,
  admission: Admission<Unsent>,
): Promise<Answer | Unsent> {
  const { call, admitted } = await decideCall(ctx, request, admission);
  return "status" in admitted ? admitted : dispatchOnce(ctx, call, admitted);
}

export async function admitAfresh(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk | undefined,
): Promise<Admitted | CallOutcome> {
  await limitCalls(ctx, call.version.tool.id);
  if (call.fitting) refuseIfBacklogged(ctx);
  return admit(ctx, call, reason);
}

export function callTool(ctx: RunContext, request: CallRequest): Promise<CallOutcome> {
  return callThrough(ctx, request, (call, reason) => admitAfresh(ctx, call, reason));
}
