import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { cachedIdentity, type RequestContext } from "@/lib/platform/request";
import type { DirectoryFacts, Principal } from "./principal";
import { withRecords } from "./with-records";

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
export async function standingOf(
  ctx: RequestContext,
  principal: Principal,
  claimed?: Principal,
): Promise<Standing> {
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
    principal: withRecords(principal, records, claimed),
    suspended: records.some((record) => record.suspended),
  };
}

export async function activePrincipal(
  ctx: RequestContext,
  asked: Principal,
  claimed?: Principal,
): Promise<Principal> {
  const { principal, suspended } = await standingOf(ctx, asked, claimed);
  if (!suspended) return principal;
  throw new Failure("not_authorized", "This user is suspended. Do not retry; tell the user.", {
    stage: "identify",
    explanation: { suspended: true },
  });
}

type DirectoryRecord = DirectoryKey & { facts: DirectoryFacts };

function subjectOf({ tenant, user }: DirectoryKey): string {
  return user ? `${tenant}/${user}` : tenant;
}

function rowKey({ tenant, user = "" }: DirectoryKey): { tenantId: string; userId: string } {
  return { tenantId: tenant, userId: user };
}

async function storedFacts(ctx: Platform, key: DirectoryKey): Promise<DirectoryFacts | undefined> {
  const row = await ctx.db.directoryRecord.findUnique({ where: { tenantId_userId: rowKey(key) } });
  return row?.facts as DirectoryFacts | undefined;
}

function noRecord(key: DirectoryKey): Failure {
  return new Failure("not_found", `The directory has no record for ${subjectOf(key)}.`);
}

export async function getDirectoryRecord(
  ctx: Platform,
  key: DirectoryKey,
): Promise<Tagged<DirectoryRecord>> {
  const facts = await storedFacts(ctx, key);
  if (!facts) throw noRecord(key);
  return { ...key, facts, etag: etagOf(facts) };
}

function changeRecord<T>(
  ctx: ActorContext,
  key: DirectoryKey,
  { expected, urgent }: { expected: Expected; urgent?: boolean },
  work: (tx: Change, before: DirectoryFacts | undefined) => Promise<T>,
): Promise<T> {
  const subject = subjectOf(key);
  return change(ctx, { lock: `directory:${subject}`, party: key.tenant, urgent }, async (tx) => {
    const before = await storedFacts(tx, key);
    requireExpected(expected, `The record of ${subject}`, before && etagOf(before));
    return work(tx, before);
  });
}

export function putDirectoryRecord(
  ctx: ActorContext,
  key: DirectoryKey,
  facts: DirectoryFacts,
  expected: Expected = {},
): Promise<Tagged<DirectoryRecord>> {
  const etag = etagOf(facts);
  return changeRecord(ctx, key, { expected, urgent: facts.suspended }, async (tx, before) => {
    // Products push whole directories again and again, which would bury the audit log.
    if (!before || etagOf(before) !== etag) {
      await tx.db.directoryRecord.upsert({
        where: { tenantId_userId: rowKey(key) },
        create: { ...rowKey(key), facts },
        update: { facts },
      });
      await audit(tx, { action: "directory.put", subject: subjectOf(key), before, after: facts });
    }
    return { ...key, facts, etag };
  });
}

export function deleteDirectoryRecord(
  ctx: ActorContext,
  key: DirectoryKey,
  expected: Expected = {},
): Promise<DirectoryKey & { facts: null }> {
  return changeRecord(ctx, key, { expected }, async (tx, before) => {
    if (!before) throw noRecord(key);
    await tx.db.directoryRecord.delete({ where: { tenantId_userId: rowKey(key) } });
    await audit(tx, { action: "directory.delete", subject: subjectOf(key), before });
    return { ...key, facts: null };
  });
}
