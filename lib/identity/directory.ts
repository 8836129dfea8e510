import { type ActorContext, audit, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import { canonicalJson } from "@/lib/platform/json";
import { cachedIdentity, type RequestContext } from "@/lib/platform/request";
import { type DirectoryFacts, type Principal, withFacts } from "./principal";

/** Without `user`, the tenant's own record. */
export interface DirectoryKey {
  tenant: string;
  user?: string;
}

export interface Standing {
  principal: Principal;
  suspended: boolean;
}

/** The principal under the tenant's record and then the user's. */
export async function standingOf(ctx: RequestContext, principal: Principal): Promise<Standing> {
  const ids = [principal.tenantId, principal.userId];
  const records = await cachedIdentity(ctx, `directory:${JSON.stringify(ids)}`, async () => {
    const { rows } = await ctx.pool.query<{ facts: DirectoryFacts }>({
      name: "directory",
      text: "SELECT facts FROM directory_records WHERE tenant_id = $1 AND user_id IN ('', $2) ORDER BY user_id",
      values: ids,
    });
    return rows.map((row) => row.facts);
  });
  return {
    principal: records.reduce(withFacts, principal),
    suspended: records.some((record) => record.suspended),
  };
}

export async function activePrincipal(ctx: RequestContext, asked: Principal): Promise<Principal> {
  const { principal, suspended } = await standingOf(ctx, asked);
  if (!suspended) return principal;
  throw new Failure("not_authorized", "This user is suspended. Do not retry; tell the user.", {
    stage: "identify",
    explanation: { suspended: true },
  });
}

/** Replaces a record; null removes it. */
export async function putDirectoryRecord(
  ctx: ActorContext,
  { tenant, user }: DirectoryKey,
  facts: DirectoryFacts | null,
): Promise<{ tenant: string; user?: string; facts: DirectoryFacts | null }> {
  const key = { tenantId: tenant, userId: user ?? "" };
  const where = { tenantId_userId: key };
  const subject = user ? `${tenant}/${user}` : tenant;
  const urgent = facts?.suspended === true;
  return change(ctx, { lock: `directory:${subject}`, party: tenant, urgent }, async (tx) => {
    const before = await tx.db.directoryRecord.findUnique({ where });
    if (facts) {
      // Products push whole directories again and again, which would bury the audit log.
      if (canonicalJson(before?.facts) === canonicalJson(facts)) return { tenant, user, facts };
      await tx.db.directoryRecord.upsert({ where, create: { ...key, facts }, update: { facts } });
    } else if (before) {
      await tx.db.directoryRecord.delete({ where });
    } else {
      throw new Failure("not_found", `The directory has no record for ${subject}.`);
    }
    const action = facts ? "directory.put" : "directory.delete";
    await audit(tx, { action, subject, before: before?.facts, after: facts });
    return { tenant, user, facts };
  });
}
