import type { Approver, Asker } from "@/lib/access/asker";
import { classOf } from "@/lib/access/policy-terms";
import type { SideEffect } from "@/lib/catalog/definition";
import { parseDefinition } from "@/lib/catalog/hydrate";
import type { Reaching } from "@/lib/identity/reach";
import { Failure } from "@/lib/platform/errors";
import type { Approval, Prisma, RunKind } from "@/lib/platform/generated/client";
import type { JsonObject } from "@/lib/platform/json";
import { literally } from "@/lib/platform/like";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";

export const APPROVAL_STATUSES = ["pending", "approved", "denied", "used", "expired"] as const;

type Status = (typeof APPROVAL_STATUSES)[number];
type Facts = Pick<
  Approval,
  "id" | "runId" | "tenantId" | "userId" | "toolId" | "version" | "approver"
>;

/** What a product needs to show a call to its user. */
type ProductView = Facts &
  Pick<
    Approval,
    "callId" | "decidedBy" | "decidedVia" | "decidedAt" | "reason" | "createdAt" | "expiresAt"
  > & {
    status: Status;
    description: string;
    sideEffect: SideEffect;
    /** Null once retention has erased them. */
    arguments: JsonObject | null;
    decidedAs: Approver | null;
  };

interface OperatorDetails extends Pick<Approval, "condition" | "conditionFailed"> {
  askedBy: Asker[];
  agent: string | null;
  workflow: string | null;
  /** Null once retention has removed the run. */
  origin: RunKind | "mcp" | null;
}

export type ApprovalView = ProductView & Partial<OperatorDetails>;

export interface ReaderContext extends Platform, Reaching {
  /** The caller is a service key, which knows only of approvals that are a user's to give. */
  isProduct: boolean;
}

interface ApprovalQuery extends PageQuery {
  status?: Status;
  approver?: Approver;
  tenant?: string;
  user?: string;
  id?: string | string[];
}

/** What a webhook says of an approval. */
export function factsOf({ id, runId, tenantId, userId, toolId, version, approver }: Facts): Facts {
  return { id, runId, tenantId, userId, toolId, version, approver };
}

export function decidedAs({ decidedBy, decidedVia }: Approval): Approver | null {
  if (decidedVia !== null) return "user";
  return decidedBy === null ? null : "operator";
}

function isOpen(status: Status): boolean {
  return status === "pending" || status === "approved";
}

export function statusOf({ status, expiresAt }: Approval): Status {
  return isOpen(status) && expiresAt <= new Date() ? "expired" : status;
}

/** Before there were policies, only the tool's own condition could ask. */
function askersOf({ askedBy, condition, conditionFailed: failed }: Approval): Asker[] {
  if (askedBy) return askedBy as Asker[];
  return condition === null ? [] : [{ condition, failed, approver: "operator" }];
}

/** Operators' names and notes are not the product's, nor are the arguments of a call that is over. */
function forProduct(view: ProductView): ProductView {
  return {
    ...view,
    sideEffect: classOf(view.sideEffect),
    ...(!isOpen(view.status) && { arguments: null }),
    ...(view.decidedAs === "operator" && { decidedBy: null, reason: null }),
  };
}

/** Reads the runs and versions of all of `rows` at once, and gives the view of any one of them. */
export async function viewerOf(
  ctx: ReaderContext,
  rows: Approval[],
): Promise<(row: Approval) => ApprovalView> {
  const runs = await ctx.db.run.findMany({
    where: { id: { in: rows.map(({ runId }) => runId) } },
    select: { id: true, kind: true, agent: true, workflow: true, implicitKey: true },
  });
  const stored = await ctx.db.toolVersion.findMany({
    where: { OR: rows.map(({ toolId, version }) => ({ toolId, number: version })) },
    select: { toolId: true, number: true, sideEffect: true, definition: true },
  });
  const versions = stored.map((one) => ({ ...one, definition: parseDefinition(one.definition) }));
  return (row) => {
    const { sealedArguments } = row;
    const version = versions.find((one) => one.toolId === row.toolId && one.number === row.version);
    const view: ProductView = {
      ...factsOf(row),
      status: statusOf(row),
      callId: row.callId,
      description: version?.definition.description ?? "",
      sideEffect: version?.sideEffect ?? "unknown",
      arguments: sealedArguments && ctx.keyring.privileged().credentials.unseal(sealedArguments),
      decidedAs: decidedAs(row),
      decidedBy: row.decidedBy,
      decidedVia: row.decidedVia,
      decidedAt: row.decidedAt,
      reason: row.reason,
      createdAt: row.createdAt,
      expiresAt: row.expiresAt,
    };
    if (ctx.isProduct) return forProduct(view);
    const run = runs.find(({ id }) => id === row.runId);
    return {
      ...view,
      askedBy: askersOf(row),
      condition: row.condition,
      conditionFailed: row.conditionFailed,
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
  return status && isOpen(status) ? { status, expiresAt: { gt: now } } : { status };
}

function whereReadable({ reach, isProduct }: ReaderContext): Prisma.ApprovalWhereInput {
  return {
    approver: isProduct ? "user" : undefined,
    tenantId: reach.tenants && { in: [...reach.tenants] },
    OR: reach.sources?.map((name) => ({ toolId: { startsWith: `${literally(name)}.` } })),
  };
}

/** Newest first. */
export async function listApprovals(
  ctx: ReaderContext,
  { status, approver, tenant, user, id, limit, cursor }: ApprovalQuery,
): Promise<Page<ApprovalView>> {
  if (ctx.isProduct && !(tenant && user)) {
    const message = "A service key lists one user's approvals. Give both `tenant` and `user`.";
    throw new Failure("forbidden", message);
  }
  // Prisma drops an empty `OR` that is inside an `AND`, which would list every source's.
  if (ctx.reach.sources?.length === 0) return { items: [], total: 0 };
  const ids = id === undefined ? id : [id].flat();
  const asked = { approver, tenantId: tenant, userId: user, id: { in: ids } };
  const where = { AND: [whereReadable(ctx), whereStatus(status), asked] };
  const after = decodeCursor(cursor);
  const rows = await ctx.db.approval.findMany({
    where: { ...where, id: { not: after } },
    orderBy: [{ createdAt: "desc" }, { id: "desc" }],
    cursor: after ? { id: after } : undefined,
    take: limit + 1,
  });
  const total = await ctx.db.approval.count({ where });
  return pageOf(rows.map(await viewerOf(ctx, rows)), limit, total, (item) => item.id);
}

export async function readApproval(ctx: ReaderContext, id: string): Promise<Approval> {
  const row = await ctx.db.approval.findUnique({ where: { id } });
  if (!row) throw new Failure("not_found", `There is no approval ${id}.`);
  if (ctx.isProduct && row.approver !== "user") {
    const message = "This approval is an operator's. A service key cannot read or decide it.";
    throw new Failure("forbidden", message);
  }
  return row;
}

export async function getApproval(ctx: ReaderContext, id: string): Promise<ApprovalView> {
  const row = await readApproval(ctx, id);
  return (await viewerOf(ctx, [row]))(row);
}
