import { type ActorContext, audit, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Approval, Prisma } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";

type Status = Approval["status"] | "expired";

export type ApprovalView = Omit<Approval, "openKey" | "sealedArguments" | "status"> & {
  status: Status;
  /** Null once retention has erased them. */
  arguments: JsonObject | null;
};

function viewOf(
  ctx: Platform,
  { openKey: _, sealedArguments, ...approval }: Approval,
): ApprovalView {
  const open = approval.status === "pending" || approval.status === "approved";
  return {
    ...approval,
    status: open && approval.expiresAt <= new Date() ? "expired" : approval.status,
    arguments: sealedArguments && ctx.keyring.privileged().credentials.unseal(sealedArguments),
  };
}

function whereStatus(status: Status | undefined): Prisma.ApprovalWhereInput {
  const now = new Date();
  if (status === "expired")
    return { status: { in: ["pending", "approved"] }, expiresAt: { lte: now } };
  return status === "pending" || status === "approved"
    ? { status, expiresAt: { gt: now } }
    : { status };
}

/** Newest first. */
export async function listApprovals(
  ctx: Platform,
  { status, limit, cursor }: PageQuery & { status?: Status },
): Promise<Page<ApprovalView>> {
  const where = whereStatus(status);
  const after = decodeCursor(cursor);
  const rows = await ctx.db.approval.findMany({
    where: { ...where, id: { not: after } },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    cursor: after ? { id: after } : undefined,
    take: limit + 1,
  });
  const total = await ctx.db.approval.count({ where });
  return pageOf(
    rows.map((row) => viewOf(ctx, row)),
    limit,
    total,
    (item) => item.id,
  );
}

/** Records the decision and dispatches nothing: the caller has to repeat its call. */
export function decideApproval(
  ctx: ActorContext,
  id: string,
  decision: "approve" | "deny",
): Promise<ApprovalView> {
  const status = decision === "approve" ? "approved" : "denied";
  return change(ctx, { lock: id, party: ctx.actor }, async (tx) => {
    const row = await tx.db.approval.findUnique({ where: { id } });
    if (!row) throw new Failure("not_found", `There is no approval ${id}.`);
    const before = viewOf(tx, row);
    if (before.status === status) return before;
    if (before.status === "expired") {
      throw new Failure("run_expired", "The run that asked for this approval has ended.");
    }
    if (before.status !== "pending") {
      throw new Failure("conflict", `This approval has already been ${before.status}.`);
    }
    const data = { status, decidedBy: tx.actor, decidedAt: new Date() } as const;
    await audit(tx, {
      action: `approval.${decision}`,
      subject: id,
      before: { status: before.status },
      after: { status, tool: row.toolId, run: row.runId },
    });
    return viewOf(tx, await tx.db.approval.update({ where: { id }, data }));
  });
}
