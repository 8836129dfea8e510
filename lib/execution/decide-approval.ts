import { z } from "zod";
import { userActor } from "@/lib/identity/principal";
import { type ActorContext, audit, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Approval } from "@/lib/platform/generated/client";
import { labelSchema } from "@/lib/platform/schemas";
import { announce } from "@/lib/platform/webhook";
import {
  type ApprovalView,
  factsOf,
  getApproval,
  type ReaderContext,
  readApproval,
  statusOf,
} from "./approvals";

export const decisionSchema = z.strictObject({
  decision: z
    .enum(["approve", "deny"])
    .describe("Sending the same again changes nothing, and the opposite gets `conflict`"),
  reason: z
    .string()
    .trim()
    .max(1000)
    .optional()
    .describe(
      "Kept in plain text, for as long as the audit log. The model is told a user's reason to deny, and no other",
    ),
  user: z
    .strictObject({ tenantId: labelSchema, userId: labelSchema })
    .optional()
    .describe("The run's own user, whose decision this is. A service key must give it"),
});
type Decision = z.output<typeof decisionSchema>;

export interface DeciderContext extends ReaderContext, ActorContext {
  /** A key can relay what a user said. A person in the console speaks only for themselves. */
  isKey: boolean;
  /** A no replaces an earlier yes that has not been used. */
  mayWithdraw?: boolean;
}

/** Why this caller cannot decide the approval in this name, if it cannot. */
function objection(
  ctx: DeciderContext,
  approval: Approval,
  user: Decision["user"],
): string | undefined {
  if (!user) {
    return ctx.isProduct
      ? "A service key decides for the run's user. Name them in `user`."
      : undefined;
  }
  if (!ctx.isKey)
    return "Only a key can decide for a user. Leave out `user` to decide as yourself.";
  if (approval.approver !== "user") return "This call needs an operator, so no user can decide it.";
  const isOwn = user.tenantId === approval.tenantId && user.userId === approval.userId;
  return isOwn ? undefined : "Only the user whose run made this call can decide it.";
}

/** Records the decision and dispatches nothing: the caller has to repeat its call. */
export async function decideApproval(
  ctx: DeciderContext,
  id: string,
  { decision, reason, user }: Decision,
): Promise<ApprovalView> {
  const status = decision === "approve" ? "approved" : "denied";
  return change(ctx, { lock: id, party: user?.tenantId ?? ctx.actor }, async (tx) => {
    const reader = { ...ctx, db: tx.db };
    const before = await readApproval(reader, id);
    const refusal = objection(ctx, before, user);
    if (refusal) throw new Failure("forbidden", refusal);

    const decidedBy = user ? userActor(user) : ctx.actor;
    const now = statusOf(before);
    // A product that lost the reply to its user's yes may say it again after the call has gone
    // through. An operator is told that the approval has been used, as programs expect.
    const isRepeat =
      user && now === "used" && status === "approved" && before.decidedBy === decidedBy;
    if (now === status || isRepeat) return getApproval(reader, id);
    if (now === "expired") {
      throw new Failure("run_expired", "The run that asked for this approval has ended.");
    }
    const isOpen = now === "pending" || (now === "approved" && ctx.mayWithdraw);
    if (!isOpen) throw new Failure("conflict", `This approval has already been ${now}.`);

    const decidedVia = user ? ctx.actor : null;
    const decided = { status, decidedBy, decidedVia, reason: reason || null } as const;
    // A claim takes no lock, and may have used the approval since it was read.
    const data = { ...decided, decidedAt: new Date() };
    const { count } = await tx.db.approval.updateMany({ where: { id, status: now }, data });
    if (count === 0) throw new Failure("conflict", "This approval has already been used.");
    await audit(tx, {
      action: `approval.${decision}`,
      subject: id,
      before: { status: now },
      after: { ...decided, tool: before.toolId, run: before.runId },
    });
    await announce(tx, "approval.decided", { ...factsOf(before), ...decided });
    return getApproval(reader, id);
  });
}
