import { matchesAddress } from "@/lib/catalog/address-pattern";
import { type ConnectionRules, placeOf } from "@/lib/catalog/connection-standing";
import type { ConnectionView } from "@/lib/catalog/connection-view";
import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { Failure, invalidField } from "@/lib/platform/errors";
import type { Connection } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import { canonicalJson } from "@/lib/platform/json";
import type { Pushed } from "./config";
import { refuseNewAddress } from "./keep-credentials-home";
import { viewOf } from "./list-connections";
import { revokeSoon } from "./revoke";
import { type ConnectionKey, situationOf, subjectOf, whereKey } from "./situation";

const SOURCE_LOCKS = 0x636f6e6e;

/** A tenant's changes go in turn, beside other tenants', and none beside the source's deletion. */
export function changeConnection<T>(
  ctx: ActorContext,
  key: ConnectionKey,
  { urgent = false },
  work: (tx: Change) => Promise<T>,
): Promise<T> {
  const subject = {
    lock: `connections:${key.sourceName}/${key.tenantId}`,
    party: key.tenantId,
    urgent,
  };
  return change(ctx, subject, async (tx) => {
    await tx.db
      .$executeRaw`SELECT pg_advisory_xact_lock_shared(${SOURCE_LOCKS}::int, hashtext(${key.sourceName}))`;
    return work(tx);
  });
}

/** What the audit log keeps of one. */
export function auditedOf({ id, credential, baseUrl }: Connection): object {
  return { id, credential, baseUrl: baseUrl ?? undefined };
}

/** As it is stored and compared. */
function checkedAddress(rules: ConnectionRules, { baseUrl, oauth }: Pushed): string | null {
  if (oauth && !rules.hasOAuth)
    throw invalidField("oauth", "replaces the source's, and the source has none.");
  const urls = oauth ? [oauth.authorizationUrl, oauth.tokenUrl, oauth.revocationUrl] : [];
  if (urls.some((url) => url && (!baseUrl || new URL(url).origin !== new URL(baseUrl).origin))) {
    throw invalidField("oauth", "its URLs must be at the origin of this record's baseUrl.");
  }
  if (baseUrl === undefined) return null;
  if (!matchesAddress(rules.baseUrls, baseUrl)) {
    const allowed = rules.baseUrls.slice(0, 5).join(", ") || "none";
    const query = /[?#]/.test(baseUrl) ? " It can have no query." : "";
    throw invalidField(
      "baseUrl",
      `matches no pattern of the source's connections.baseUrls (${allowed}).${query}`,
    );
  }
  const { href } = new URL(baseUrl);
  // To an MCP server, a slash at the end makes another address.
  return rules.isMcp ? href : href.replace(/\/$/, "");
}

/** Replaces what the product said before. A grant stays unless a credential comes in its place. */
export function putConnection(
  ctx: ActorContext,
  key: ConnectionKey,
  given: Pushed,
): Promise<ConnectionView> {
  return changeConnection(ctx, key, {}, async (tx) => {
    const { rules, records } = await situationOf(tx, key);
    const { credentials } = tx.keyring.privileged();
    const { baseUrl: _, ...pushed } = given;
    const baseUrl = checkedAddress(rules, given);
    const before = records.find(({ userId }) => userId === key.userId);
    const others = records.filter((record) => record !== before);
    const madeFor = placeOf(rules, baseUrl ?? others[0]?.baseUrl ?? undefined);
    const hasCredential = pushed.auth !== undefined || Object.keys(pushed.headers ?? {}).length > 0;
    const keepsGrant = before?.credential === "oauth" && !hasCredential;

    // Products push all of their connections again and again, which would close every session.
    const isSame =
      before?.baseUrl === baseUrl &&
      (keepsGrant || before.madeFor === madeFor) &&
      canonicalJson(credentials.unseal(before.sealedPushed)) === canonicalJson(pushed);
    if (isSame) return viewOf(rules, before, others);
    if (baseUrl && baseUrl !== before?.baseUrl) await refuseNewAddress(tx, key, keepsGrant);

    const data = { baseUrl, sealedPushed: credentials.seal(pushed) };
    if (before && !keepsGrant) await tx.db.connection.delete({ where: whereKey(key) });
    if (before?.sealedGrant && !keepsGrant) await revokeSoon(tx);
    const credential = hasCredential ? "pushed" : "none";
    const after = keepsGrant
      ? await tx.db.connection.update({ where: whereKey(key), data })
      : await tx.db.connection.create({
          data: { id: newId("conn"), ...key, ...data, credential, madeFor },
        });
    if (baseUrl && !key.userId) {
      // Whichever was pushed first, its users' credentials are now for this address.
      const { sourceName, tenantId } = key;
      const where = { sourceName, tenantId, credential: "pushed", baseUrl: null } as const;
      await tx.db.connection.updateMany({ where, data: { madeFor } });
    }
    await audit(tx, {
      action: "connection.put",
      subject: subjectOf(key),
      before: before && auditedOf(before),
      after: auditedOf(after),
    });
    return viewOf(rules, after, others);
  });
}

/** Without `oauth`, a record that has only an address would still count as a connection. */
async function keepAddress(
  tx: Change,
  key: ConnectionKey,
  { baseUrl, madeFor }: Connection,
): Promise<void> {
  if (!baseUrl || !(await situationOf(tx, key)).rules.hasOAuth) return;
  const sealedPushed = tx.keyring.privileged().credentials.seal({});
  await tx.db.connection.create({
    data: { id: newId("conn"), ...key, baseUrl, madeFor, sealedPushed, credential: "none" },
  });
}

/** The open links and unconfirmed grants of its user, or of its tenant's users, go with it. */
export async function deleteConnection(
  ctx: ActorContext,
  key: ConnectionKey,
  { keepsAddress = false } = {},
): Promise<{ id: string; status: "deleted" }> {
  const id = await changeConnection(ctx, key, { urgent: true }, async (tx) => {
    await tx.db.connectAttempt.deleteMany({ where: { ...key, userId: key.userId || undefined } });
    const before = await tx.db.connection.findUnique({ where: whereKey(key) });
    if (!before) return undefined;
    await tx.db.connection.delete({ where: whereKey(key) });
    if (keepsAddress) await keepAddress(tx, key, before);
    if (before.sealedGrant) await revokeSoon(tx);
    await audit(tx, {
      action: "connection.delete",
      subject: subjectOf(key),
      before: auditedOf(before),
    });
    return before.id;
  });
  if (id) return { id, status: "deleted" };
  const owner = [key.tenantId, key.userId].filter(Boolean).join("/") || "listing";
  throw new Failure("not_found", `${key.sourceName} has no connection for ${owner}.`);
}

/** For a source that is being deleted. */
export async function deleteAllConnections(tx: Change, sourceName: string): Promise<void> {
  await tx.db
    .$executeRaw`SELECT pg_advisory_xact_lock(${SOURCE_LOCKS}::int, hashtext(${sourceName}))`;
  const where = { sourceName };
  await tx.db.connectAttempt.deleteMany({ where });
  await tx.db.registeredClient.deleteMany({ where });
  if ((await tx.db.connection.deleteMany({ where })).count > 0) await revokeSoon(tx);
}
