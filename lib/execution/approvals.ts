import type { SideEffect } from "@/lib/catalog/definition";
import { type ActorContext, audit, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Approval, Prisma, RunKind } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";

type Status = Approval["status"] | "expired";

export type ApprovalView = Omit<Approval, "openKey" | "sealedArguments" | "status"> & {
  status: Status;
  /** Null once retention has erased them. */
  arguments: JsonObject | null;
  sideEffect: SideEffect;
  agent: string | null;
  workflow: string | null;
  /** Null once retention has removed the run. */
  origin: RunKind | "mcp" | null;
};

function statusOf({ status, expiresAt }: Approval): Status {
  const open = status === "pending" || status === "approved";
  return open && expiresAt <= new Date() ? "expired" : status;
}

/** Reads the runs and versions of all of `rows` at once, and gives the view of any one of them. */
async function viewerOf(ctx: Platform, rows: Approval[]): Promise<(row: Approval) => ApprovalView> {
  const runs = await ctx.db.run.findMany({
    where: { id: { in: rows.map(({ runId }) => runId) } },
    select: { id: true, kind: true, agent: true, workflow: true, implicitKey: true },
  });
  const versions = await ctx.db.toolVersion.findMany({
    where: { OR: rows.map(({ toolId, version }) => ({ toolId, number: version })) },
    select: { toolId: true, number: true, sideEffect: true },
  });
  return (row) => {
    const { openKey: _, sealedArguments, ...approval } = row;
    const run = runs.find(({ id }) => id === row.runId);
    const version = versions.find((one) => one.toolId === row.toolId && one.number === row.version);
    return {
      ...approval,
      status: statusOf(row),
      arguments: sealedArguments && ctx.keyring.privileged().credentials.unseal(sealedArguments),
      sideEffect: version?.sideEffect ?? "unknown",
      agent: run?.agent ?? null,
      workflow: run?.workflow ?? null,
      origin: run?.implicitKey ? "mcp" : (run?.kind ?? null),
    };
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
  { status, id, limit, cursor }: PageQuery & { status?: Status; id?: string | string[] },
): Promise<Page<ApprovalView>> {
  const where = { ...whereStatus(status), id: { in: id === undefined ? id : [id].flat() } };
  const after = decodeCursor(cursor);
  const rows = await ctx.db.approval.findMany({
    where: { AND: [where, { id: { not: after } }] },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    cursor: after ? { id: after } : undefined,
    take: limit + 1,
  });
  const total = await ctx.db.approval.count({ where });
  return pageOf(rows.map(await viewerOf(ctx, rows)), limit, total, (item) => item.id);
}

export async function getApproval(ctx: Platform, id: string): Promise<ApprovalView> {
  const row = await ctx.db.approval.findUnique({ where: { id } });
  if (!row) throw new Failure("not_found", `There is no approval ${id}.`);
  const viewOf = await viewerOf(ctx, [row]);
  return viewOf(row);
}

/** Records the decision and dispatches nothing: the caller has to repeat its call. */
export function decideApproval(
  ctx: ActorContext,
  id: string,
  decision: "approve" | "deny",
): Promise<ApprovalView> {
  const status = decision === "approve" ? "approved" : "denied";
  return change(ctx, { lock: id, party: ctx.actor }, async (tx) => {
    const before = await getApproval(tx, id);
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
      after: { status, tool: before.toolId, run: before.runId },
    });
    await tx.db.approval.update({ where: { id }, data });
    return { ...before, ...data };
  });
}
