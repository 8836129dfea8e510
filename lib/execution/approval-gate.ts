import { Failure } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import { charged } from "@/lib/platform/turns";
import { announce } from "@/lib/platform/webhook";
import type { RunContext } from "@/lib/runs/run-context";
import type { AwaitingApproval } from "./call-request";
import type { GrantedApproval } from "./ledger";
import type { ReasonToAsk } from "./reason-to-ask";
import type { SelectedCall } from "./select-call";

export function openKeyOf(
  ctx: RunContext,
  call: Pick<SelectedCall, "version" | "argumentsHash">,
): string {
  return ctx.keyring.hash([ctx.run.id, call.version.digest, call.argumentsHash]);
}

/** The approval that binds this run, digest and arguments, unless it has been used. */
export async function findApproval(
  ctx: RunContext,
  call: SelectedCall,
): Promise<GrantedApproval | AwaitingApproval | undefined> {
  const openKey = openKeyOf(ctx, call);
  const approval = await ctx.db.approval.findUnique({ where: { openKey } });
  if (!approval) return undefined;
  const { id, callId, status } = approval;
  if (status === "approved") return { id, callId, openKey };
  if (status === "denied") {
    const details = { approvalId: id };
    const message = "An operator denied this call. Do not retry; tell the user.";
    throw new Failure("approval_denied", message, { details, explanation: details });
  }
  const message = "A person must approve this call. Repeat it unchanged once they have.";
  return { status: "approval_required", callId, approvalId: id, message };
}

export async function requestApproval(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk,
): Promise<void> {
  const { tenantId, userId } = ctx.subject.principal;
  const { tool, number: version } = call.version;
  const facts = { id: newId("apr"), runId: ctx.run.id, tenantId, userId, toolId: tool.id, version };
  await ctx.transaction(async (db) => {
    const { count } = await db.approval.createMany({
      data: {
        ...facts,
        condition: reason.askedBy[0]?.condition,
        conditionFailed: reason.askedBy[0]?.failed,
        callId: newId("call"),
        openKey: openKeyOf(ctx, call),
        sealedArguments: charged(ctx, () =>
          ctx.keyring.privileged().credentials.seal(call.arguments),
        ),
        status: "pending",
        expiresAt: ctx.run.expiresAt,
      },
      skipDuplicates: true,
    });
    if (count > 0) await announce({ ...ctx, db }, "approval.requested", facts);
  });
}
