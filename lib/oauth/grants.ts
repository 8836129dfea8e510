import type { Principal } from "@/lib/identity/principal";
import { type ActorContext, audit } from "@/lib/platform/change";
import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { recordHash } from "./access-token";
import { changeAuthorizations, viewOf } from "./authorizations";

export const DAY_MS = 86_400_000;
/** A client keeps its registration for as long as it is installed, and cannot tell that it has gone. */
const USED_REGISTRATION_DAYS = 400;

export interface Allowed {
  /** The same for a form that is sent twice, which is then one decision. */
  grantId: string;
  principal: Principal;
  client: { clientId: string; clientName: string; host: string };
}

/** The library's name for a user. */
export function accountIdOf({ tenantId, userId }: Pick<Principal, "tenantId" | "userId">): string {
  return JSON.stringify({ tenantId, userId });
}

export function allowClient(
  ctx: ActorContext,
  { grantId, principal, client }: Allowed,
): Promise<void> {
  const { tenantId, userId } = principal;
  const inDays = (days: number): Date => new Date(Date.now() + days * DAY_MS);
  const days = ctx.config.TOOLCRIB_MCP_SIGN_IN_DAYS;
  const expiresAt = inDays(days);
  return changeAuthorizations(ctx, principal, async (tx) => {
    if (await tx.db.oauthGrant.findUnique({ where: { id: grantId } })) return;
    const renewed = { ...client, expiresAt, grants: { create: { id: grantId, expiresAt } } };
    const row = await tx.db.authorization.upsert({
      where: { tenantId_userId_clientId: { tenantId, userId, clientId: client.clientId } },
      create: { id: newId("auth"), tenantId, userId, principal, ...renewed },
      update: renewed,
    });
    await tx.db.oauthRecord.updateMany({
      where: { hash: recordHash(ctx, "Client", client.clientId) },
      data: { expiresAt: inDays(days + USED_REGISTRATION_DAYS) },
    });
    await audit(tx, { action: "authorization.allow", subject: row.id, after: viewOf(row) });
  });
}

/**
 * Ends one family of tokens. The same client on the user's other computers keeps its own, and the
 * authorization goes with the last.
 */
export async function endGrant(
  ctx: Platform,
  id: string,
  reason: "reused" | "signed_out",
): Promise<void> {
  const row = await ctx.db.authorization.findFirst({ where: { grants: { some: { id } } } });
  if (!row) return;
  const actor = reason === "reused" ? "system" : `client:${row.clientName}`;
  await changeAuthorizations({ ...ctx, actor }, { ...row, urgent: true }, async (tx) => {
    const { count } = await tx.db.oauthGrant.deleteMany({ where: { id } });
    if (count === 0) return;
    const newest = await tx.db.oauthGrant.findFirst({
      where: { authorizationId: row.id, expiresAt: { gt: new Date() } },
      orderBy: { expiresAt: "desc" },
    });
    const where = { id: row.id };
    await (newest
      ? tx.db.authorization.updateMany({ where, data: { expiresAt: newest.expiresAt } })
      : tx.db.authorization.deleteMany({ where }));
    const action = newest ? "authorization.revoke_tokens" : "authorization.revoke";
    await audit(tx, { action, subject: row.id, before: viewOf(row), after: { reason } });
  });
}
