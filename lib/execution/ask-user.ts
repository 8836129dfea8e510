import { hydrate } from "@/lib/catalog/hydrate";
import { charged } from "@/lib/platform/turns";
import { limitCalls } from "@/lib/runs/limit-rate";
import { findNamed } from "@/lib/runs/named-tool";
import type { RunContext } from "@/lib/runs/run-context";
import { loggingCall, noteCall } from "@/lib/traces/calls/log-call";
import { clear } from "./admit";
import type { AskOutcome, CallRequest } from "./call-request";
import { callThrough, type Withheld } from "./call-tool";
import { reasonToAsk } from "./reason-to-ask";
import { readArguments } from "./validate-arguments";

const NOT_ASKED = { status: "not_asked" } as const;

/** Leaves no trace: most calls need nobody, and are about to be made and traced in earnest. */
async function isForUser(ctx: RunContext, request: CallRequest): Promise<boolean> {
  const { version } = findNamed(ctx, request);
  const [tool] = version ? (await hydrate(ctx, [version])).verified : [];
  if (!tool) return false;
  const { value, problems } = charged(ctx, () => readArguments(ctx, tool, request.arguments));
  if (problems.length > 0) return false;
  return reasonToAsk(ctx, { ...tool, arguments: value })?.approver === "user";
}

async function raise(ctx: RunContext, request: CallRequest): Promise<AskOutcome> {
  const outcome = await callThrough(ctx, request, async (call, reason) => {
    await limitCalls(ctx, call.version.tool.id);
    const cleared = await clear(ctx, call, reason);
    const allowed: Withheld = { status: "withheld", decision: "allowed" };
    return "status" in cleared ? cleared : allowed;
  });
  const waits = outcome.status === "approval_required" && outcome.approver === "user";
  noteCall(ctx, { dropped: !waits });
  return waits ? outcome : NOT_ASKED;
}

/**
 * Raises the approval that a call would wait for, if that is its user's to give. Never dispatches.
 * It is logged as a call, since none follows if the user says no.
 */
export async function askUser(ctx: RunContext, request: CallRequest): Promise<AskOutcome> {
  if (!(await isForUser(ctx, request))) return NOT_ASKED;
  return loggingCall(ctx, {}, (logged) => raise(logged, request));
}
