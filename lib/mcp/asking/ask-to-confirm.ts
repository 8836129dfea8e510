import { parseDefinition } from "@/lib/catalog/hydrate";
import { denial } from "@/lib/execution/approval-gate";
import { statusOf } from "@/lib/execution/approvals";
import type { AwaitingApproval } from "@/lib/execution/call-request";
import { decideApproval } from "@/lib/execution/decide-approval";
import { type ErrorCode, Failure, isFailure } from "@/lib/platform/errors";
import type { Approval } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import type { Asking, InputRequired, Question } from "@/lib/platform/questions";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import { waitForBrowser } from "./wait-for-browser";
import { wordConfirmation } from "./word-confirmation";

declare module "@/lib/platform/questions" {
  interface AskerStates {
    /** An answer counts for this approval and no other. */
    approval: { id: string; mode: Question["mode"]; askedAt: number };
  }
}

/** The approval has been decided elsewhere, has passed to an operator, or has ended. */
const TOO_LATE: ErrorCode[] = ["conflict", "forbidden", "run_expired", "not_found"];

/** Shows the call as it was recorded, which is what a yes approves. */
async function formFor(ctx: RunContext, id: string): Promise<Question | undefined> {
  const { toolId, version, sealedArguments } = await ctx.db.approval.findUniqueOrThrow({
    where: { id },
  });
  if (!sealedArguments) return undefined;
  const { definition } = await ctx.db.toolVersion.findFirstOrThrow({
    where: { toolId, number: version },
    select: { definition: true },
  });
  const message = charged(ctx, () => {
    const sent = ctx.keyring.privileged().credentials.unseal<JsonObject>(sealedArguments);
    return wordConfirmation(toolId, parseDefinition(definition), sent);
  });
  if (message === undefined) return undefined;
  return { mode: "form", message, requestedSchema: { type: "object", properties: {} } };
}

function linkTo(url: string | undefined): Question | undefined {
  const message = "A call waits for your confirmation. Open the link to see it and decide.";
  return url === undefined ? undefined : { mode: "url", message, url };
}

/** The question for a call that waits, if it waits for its user and their client can ask them. */
export async function askToConfirm(
  ctx: RunContext,
  { modes }: Asking,
  { approver, approvalId: id, approvalUrl }: AwaitingApproval,
): Promise<InputRequired | undefined> {
  // A playground's run names any user, and whoever holds its token does not speak for them.
  if (approver !== "user" || ctx.run.kind !== "agent") return undefined;
  const mayDecide = modes.form && ctx.config.TOOLCRIB_MCP_CONFIRM_IN_CLIENT;
  const form = mayDecide ? await formFor(ctx, id) : undefined;
  const question = form ?? (modes.url ? linkTo(approvalUrl) : undefined);
  if (!question) return undefined;
  const state = { approval: { id, mode: question.mode, askedAt: Date.now() } };
  return { status: "input_required", questions: { approval: question }, state };
}

async function decideAsUser(
  ctx: RunContext,
  actor: string,
  id: string,
  decision: "approve" | "deny",
): Promise<void> {
  if (!ctx.config.TOOLCRIB_MCP_CONFIRM_IN_CLIENT) return;
  const { tenantId, userId } = ctx.subject.principal;
  // A model that is told of a no must not get the call through by repeating it.
  const decider = { ...ctx, actor, reach: {}, isProduct: true, isKey: true, mayWithdraw: true };
  try {
    await decideApproval(decider, id, { decision, user: { tenantId, userId } });
  } catch (error) {
    if (!TOO_LATE.some((code) => isFailure(error, code))) throw error;
  }
}

function alreadyMade({ id: approvalId, callId }: Approval): Failure {
  return new Failure(
    "conflict",
    "This call has been confirmed and sent already, so it was not sent again. Do not repeat it; check with a read tool, or tell the user.",
    {
      details: { approvalId, callId },
      explanation: { approvalId, reason: "its approval was used" },
    },
  );
}

export interface Heard {
  /** Set if the call must end so, whatever the policies now say. */
  refusal?: Failure;
  /** Not if the user has been asked about this call, unless the run ended before they answered. */
  mayAsk: boolean;
}

/** Acts on the answer to `askToConfirm`, if this round has it. `via` is the caller's credential. */
export async function hearConfirmation(
  ctx: RunContext,
  { answers, state }: Asking,
  { via, hasKey }: { via: string; hasKey: boolean },
): Promise<Heard> {
  if (!state.approval || !("approval" in answers)) return { mayAsk: !state.approval };
  const { id, mode, askedAt } = state.approval;
  const action = answers.approval?.action ?? "cancel";
  const actor = `mcp:${via}`;
  if (mode === "form" && action !== "cancel") {
    await decideAsUser(ctx, actor, id, action === "accept" ? "approve" : "deny");
  }
  if (mode === "url" && action === "accept") {
    const where = { id, status: "pending", approver: "user" } as const;
    const isOver = async (): Promise<boolean> => (await ctx.db.approval.count({ where })) === 0;
    await waitForBrowser(ctx, askedAt, isOver);
  }

  const approval = await ctx.db.approval.findUnique({ where: { id } });
  const isDeclined = mode === "form" && action === "decline";
  const refused = (refusal: Failure): Heard => ({ refusal, mayAsk: false });
  // With a key, the call that used it is replayed.
  if (approval?.status === "used" && (isDeclined || !hasKey)) return refused(alreadyMade(approval));
  if (approval?.status === "denied") return refused(denial(approval));
  // A no that came too late for the record still stops the request that it answers.
  if (isDeclined) return refused(denial({ id, decidedVia: actor, reason: null }));
  return { mayAsk: action === "accept" && approval !== null && statusOf(approval) === "expired" };
}
