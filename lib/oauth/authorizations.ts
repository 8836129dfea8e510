import type { Principal } from "@/lib/identity/principal";
import type { Reach } from "@/lib/identity/reach";
import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Authorization } from "@/lib/platform/generated/client";
import { decodeCursor, type Page, type PageQuery, pageOf } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { type AuthorizationView, hasDocument } from "./authorization";

type Owner = Pick<Principal, "tenantId" | "userId">;

export function viewOf(row: Authorization): AuthorizationView {
  const { id, tenantId, userId, clientName, host } = row;
  return {
    id,
    tenantId,
    userId,
    clientName,
    host,
    verified: hasDocument(row.clientId),
    createdAt: row.createdAt.toISOString(),
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
    expiresAt: row.expiresAt.toISOString(),
  };
}

/** One user's authorizations change one at a time. */
export function changeAuthorizations<T>(
  ctx: ActorContext,
  { tenantId, userId, urgent }: Owner & { urgent?: boolean },
  work: (tx: Change) => Promise<T>,
): Promise<T> {
  return change(ctx, { lock: `authorizations:${tenantId}/${userId}`, urgent }, work);
}

/** Newest first. */
export async function listAuthorizations(
  ctx: Platform & { reach?: Reach },
  { tenantId, userId, limit = 50, cursor }: Partial<Owner & PageQuery>,
): Promise<Page<AuthorizationView>> {
  const tenants = ctx.reach?.tenants;
  const where = {
    tenantId: { equals: tenantId, in: tenants && [...tenants] },
    userId,
    expiresAt: { gt: new Date() },
  };
  const [time, id = ""] = decodeCursor(cursor)?.split(" ") ?? [];
  const createdAt = new Date(Date.parse(time ?? "") || 0);
  const after = time && { OR: [{ createdAt: { lt: createdAt } }, { createdAt, id: { lt: id } }] };
  const [rows, total] = await Promise.all([
    ctx.db.authorization.findMany({
      where: { ...where, ...after },
      orderBy: [{ createdAt: "desc" }, { id: "desc" }],
      take: limit + 1,
    }),
    ctx.db.authorization.count({ where }),
  ]);
  return pageOf(rows.map(viewOf), limit, total, (one) => `${one.createdAt} ${one.id}`);
}

/** Its tokens go with it. With `owner`, anyone else's is not found. */
export async function revokeAuthorization(
  ctx: ActorContext,
  id: string,
  owner?: Owner,
): Promise<AuthorizationView> {
  const where = { id, tenantId: owner?.tenantId, userId: owner?.userId };
  const row = await ctx.db.authorization.findFirst({ where });
  if (!row) throw new Failure("not_found", `There is no authorization ${id}.`);
  const before = viewOf(row);
  await changeAuthorizations(ctx, { ...row, urgent: true }, async (tx) => {
    const { count } = await tx.db.authorization.deleteMany({ where });
    if (count > 0) await audit(tx, { action: "authorization.revoke", subject: id, before });
  });
  return before;
}

/** Gives all of a user's clients what the provider has just said of them. */
export async function renewPrincipal(ctx: Platform, principal: Principal): Promise<void> {
  const { tenantId, userId } = principal;
  await ctx.db.authorization.updateMany({ where: { tenantId, userId }, data: { principal } });
}
