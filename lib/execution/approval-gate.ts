import type { Approver } from "@/lib/access/asker";
import { asSystem, audit, change } from "@/lib/platform/change";
import { publicUrl, USER_PAGE } from "@/lib/platform/config";
import { Failure } from "@/lib/platform/errors";
import type { Approval } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import { charged } from "@/lib/platform/turns";
import { announce } from "@/lib/platform/webhook";
import type { RunContext } from "@/lib/runs/run-context";
import { decidedAs, factsOf } from "./approvals";
import type { AwaitingApproval } from "./call-request";
import type { GrantedApproval } from "./ledger";
import type { ReasonToAsk } from "./reason-to-ask";
import type { SelectedCall } from "./select-call";

const WAITING: Record<Approver, string> = {
  operator: "An operator must approve this call. Repeat it unchanged once they have.",
  user: "The user must confirm this call in the application; a reply in the conversation does not do that. Repeat it unchanged once they have.",
};

export function openKeyOf(
  ctx: RunContext,
  call: Pick<SelectedCall, "version" | "argumentsHash">,
): string {
  return ctx.keyring.hash([ctx.run.id, call.version.digest, call.argumentsHash]);
}

function columnsOf({
  approver,
  askedBy,
}: ReasonToAsk): ReasonToAsk & { condition?: string; conditionFailed?: boolean } {
  const [first] = askedBy;
  return { approver, askedBy, condition: first?.condition, conditionFailed: first?.failed };
}

/** A user's words are quoted, so that none pass for ours. An operator's are for other operators. */
export function denial(approval: Pick<Approval, "id" | "decidedVia" | "reason">): Failure {
  const { id: approvalId, decidedVia } = approval;
  const deniedBy = decidedVia === null ? "operator" : "user";
  const said = approval.reason ? ` Their reason: ${JSON.stringify(approval.reason)}` : "";
  const message =
    deniedBy === "user"
      ? `The user declined this call, so it was not made. Do not retry it.${said}`
      : "An operator denied this call. Do not retry; tell the user.";
  return new Failure("approval_denied", message, {
    details: { approvalId, deniedBy },
    explanation: { approvalId, decidedVia: decidedVia ?? undefined },
  });
}

/** Whether the call could still go through on its user's word alone. */
function restsOnUser(approval: Approval): boolean {
  if (approval.approver !== "user") return false;
  const { status } = approval;
  return status === "pending" || (status === "approved" && decidedAs(approval) === "user");
}

/** The approval keeps its id, which its caller may be waiting on. The audit log keeps the user's yes. */
function passToOperator(ctx: RunContext, id: string, reason: ReasonToAsk): Promise<void> {
  const party = ctx.subject.principal.tenantId;
  return change(asSystem(ctx), { lock: id, party }, async (tx) => {
    const before = await tx.db.approval.findUnique({ where: { id } });
    if (!before || !restsOnUser(before)) return;
    const undecided = { decidedBy: null, decidedVia: null, decidedAt: null, reason: null };
    const after = { ...columnsOf(reason), ...undecided, status: "pending" } as const;
    // A claim takes no lock, and may have used the approval since it was read.
    const where = { id, status: before.status };
    if ((await tx.db.approval.updateMany({ where, data: after })).count === 0) return;
    await audit(tx, {
      action: "approval.escalate",
      subject: id,
      before: { approver: before.approver, status: before.status, decidedBy: before.decidedBy },
      after: {
        approver: after.approver,
        status: after.status,
        tool: before.toolId,
        run: before.runId,
      },
    });
    await announce(tx, "approval.requested", factsOf({ ...before, ...after }));
  });
}

/** The approval that binds this run, digest and arguments, unless it has been used. */
export async function findApproval(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk,
): Promise<GrantedApproval | AwaitingApproval | undefined> {
  const openKey = openKeyOf(ctx, call);
  const approval = await ctx.db.approval.findUnique({ where: { openKey } });
  if (!approval) return undefined;
  const { id, callId, status, approver, decidedVia } = approval;
  if (reason.approver === "operator" && restsOnUser(approval)) {
    await passToOperator(ctx, id, reason);
    return findApproval(ctx, call, reason);
  }
  if (status === "approved") return { id, callId, openKey, decidedVia: decidedVia ?? undefined };
  if (status === "denied") throw denial(approval);
  const hasPage =
    approver === "user" && ctx.run.kind === "agent" && ctx.config.TOOLCRIB_MCP_SIGN_IN;
  return {
    status: "approval_required",
    callId,
    approvalId: id,
    approver,
    message: WAITING[approver],
    ...(hasPage && { approvalUrl: `${publicUrl(ctx.config)}${USER_PAGE}?approval=${id}` }),
  };
}

export async function requestApproval(
  ctx: RunContext,
  call: SelectedCall,
  reason: ReasonToAsk,
): Promise<void> {
  const { tenantId, userId } = ctx.subject.principal;
  const { tool, number: version } = call.version;
  const data = {
    ...columnsOf(reason),
    id: newId("apr"),
    runId: ctx.run.id,
    tenantId,
    userId,
    toolId: tool.id,
    version,
    callId: newId("call"),
    openKey: openKeyOf(ctx, call),
    sealedArguments: charged(ctx, () => ctx.keyring.privileged().credentials.seal(call.arguments)),
    status: "pending" as const,
    expiresAt: ctx.run.expiresAt,
  };
  await ctx.transaction(async (db) => {
    const { count } = await db.approval.createMany({ data, skipDuplicates: true });
    if (count > 0) await announce({ ...ctx, db }, "approval.requested", factsOf(data));
  });
}
