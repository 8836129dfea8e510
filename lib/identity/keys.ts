import { type ActorContext, audit, change, jsonColumn } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { ApiKey, KeyKind } from "@/lib/platform/generated/client";
import { newId, newSecret } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { cachedIdentity, type RequestContext } from "@/lib/platform/request";
import type { Principal } from "./principal";

export type Key = Omit<ApiKey, "hash" | "principal"> & { principal: Principal | null };

export interface NewKey {
  kind: KeyKind;
  name: string;
  principal?: Principal;
  agent?: string;
  sources?: string[];
  tenants?: string[];
  expiresAt?: string;
}

function keyOf({ hash: _, principal, ...key }: ApiKey): Key {
  return { ...key, principal: principal as Principal | null };
}

/** The secret is returned this once. `given` is a secret that the owner chose themselves. */
export async function createKey(
  ctx: ActorContext,
  request: NewKey,
  given?: string,
): Promise<Key & { key: string }> {
  const secret = given ?? newSecret(`tc_${request.kind}`);
  const id = newId("key");
  return change(ctx, { lock: id, party: ctx.actor }, async (tx) => {
    const row = await tx.db.apiKey.create({
      data: {
        ...request,
        id,
        principal: jsonColumn(request.principal),
        hash: ctx.keyring.hash(secret),
        hint: given ? "" : secret.slice(-4),
      },
    });
    await audit(tx, { action: "key.create", subject: row.id, after: request });
    return { ...keyOf(row), key: secret };
  });
}

export async function revokeKey(ctx: ActorContext, id: string): Promise<Key> {
  return change(ctx, { lock: id, party: ctx.actor, urgent: true }, async (tx) => {
    const before = await tx.db.apiKey.findUnique({ where: { id } });
    if (!before) throw new Failure("not_found", `There is no key ${id}.`);
    if (before.revokedAt) return keyOf(before);
    const after = keyOf(
      await tx.db.apiKey.update({ where: { id }, data: { revokedAt: new Date() } }),
    );
    await audit(tx, { action: "key.revoke", subject: id, before: keyOf(before), after });
    return after;
  });
}

export async function listKeys(ctx: Platform): Promise<Key[]> {
  return (await ctx.db.apiKey.findMany({ orderBy: { createdAt: "desc" } })).map(keyOf);
}

export async function findLiveKey(ctx: RequestContext, secret: string): Promise<Key | undefined> {
  const hash = ctx.keyring.hash(secret);
  const row = await cachedIdentity(ctx, `key:${hash}`, async () =>
    ctx.db.apiKey.findUnique({ where: { hash } }),
  );
  const ended = !row || row.revokedAt || (row.expiresAt && row.expiresAt <= new Date());
  return ended ? undefined : keyOf(row);
}
