import type { CallOutcome, CallRequest } from "@/lib/execution/call-request";
import { callThrough } from "@/lib/execution/call-tool";
import { answersBackend, relayCall } from "@/lib/execution/questions/relay-call";
import { Failure } from "@/lib/platform/errors";
import type { Asking, InputRequired } from "@/lib/platform/questions";
import { beginRequest } from "@/lib/platform/request";
import { limitCalls } from "@/lib/runs/limit-rate";
import type { RunContext } from "@/lib/runs/run-context";
import { callAsHolder } from "../call-as-holder";
import { enterCallersRun, type McpCaller } from "../mcp-caller";
import { askToConfirm, type Heard, hearConfirmation } from "./ask-to-confirm";
import { askToConnect, awaitConnection } from "./ask-to-connect";

function callAs(
  ctx: RunContext,
  caller: McpCaller,
  call: CallRequest,
): Promise<CallOutcome | InputRequired> {
  return "holder" in caller ? callAsHolder(ctx, caller.holder, call) : relayCall(ctx, call);
}

/** Counted and traced like any other call, but it has no way to be sent. */
function refuse(ctx: RunContext, call: CallRequest, refusal: Failure): Promise<CallOutcome> {
  return callThrough<never>(ctx, call, async ({ version }) => {
    await limitCalls(ctx, version.tool.id);
    throw refusal;
  });
}

/** Acts on the user's answer, which may mean waiting for them, and enters the run as it is by then. */
async function resume(
  before: RunContext,
  asking: Asking,
  caller: McpCaller,
  call: CallRequest,
): Promise<Heard & { ctx: RunContext }> {
  await awaitConnection(before, asking);
  const hasKey = call.idempotencyKey !== undefined;
  const heard = await hearConfirmation(before, asking, { via: caller.via, hasKey });
  const now = await beginRequest(before, before.requestId);
  const ctx = await enterCallersRun(now, caller, { attempt: { tool: call.tool } });
  if (heard.refusal || !ctx.signal?.aborted) return { ...heard, ctx };
  const left = "The caller left while the user was being asked, so the call was not sent.";
  return { ...heard, ctx, refusal: new Failure("cancelled", left) };
}

/** Makes a call, and asks its user for the connection or the confirmation that it lacks. */
export async function callAsking(
  entered: RunContext,
  caller: McpCaller,
  call: CallRequest,
): Promise<CallOutcome | InputRequired> {
  const { asking } = entered;
  // A backend chooses the keys of its own questions, and an answer to them decides nothing of ours.
  if (!asking || answersBackend(entered)) return callAs(entered, caller, call);
  const isAnswer = "connection" in asking.answers || "approval" in asking.answers;
  const { ctx, refusal, mayAsk } = isAnswer
    ? await resume(entered, asking, caller, call)
    : { ctx: entered, refusal: undefined, mayAsk: !asking.state.approval };
  if (refusal) return refuse(ctx, call, refusal);
  try {
    const outcome = await callAs(ctx, caller, call);
    if (outcome.status !== "approval_required" || !mayAsk) return outcome;
    return (await askToConfirm(ctx, asking, outcome)) ?? outcome;
  } catch (error) {
    const question = await askToConnect(ctx, asking, error);
    if (question) return question;
    throw error;
  }
}
