// A link can be passed on, so a grant counts only once its person is known to be the link's user.

import type { ConnectionView } from "@/lib/catalog/connection-view";
import { normalizeEmail } from "@/lib/identity/operators";
import { type ActorContext, audit, type Change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { ConnectAttempt } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { syncNow } from "@/lib/sources/schedule-sync";
import { type Attempter, findStep, STEP_MINUTES, useStep } from "./attempts";
import { auditedOf, changeConnection } from "./change-connections";
import type { Pushed } from "./config";
import type { Consent } from "./connect";
import type { Grant } from "./grant";
import { viewOf } from "./list-connections";
import { dropGrant } from "./revoke";
import { type ConnectionKey, situationOf, subjectOf, whereKey } from "./situation";

/** `email` is in lower case, and `subject` is the identity provider's. */
type Person = { email?: string; subject?: string };

/** Who says that the person is whom. */
export type Witness =
  | { by: "product"; tenantId: string; userId: string }
  /** The session of a user's own page. `name` is what they are called there. */
  | (Person & { by: "user"; tenantId: string; userId: string; name: string; browser: string })
  /** An operator or a guest. */
  | (Person & { by: "sign_in"; email: string; operatorId?: string; browser: string });

export type Confirmed = ConnectionView & { source: string };

export function isWhomItIsFor(
  { operatorId, tenantId, userId }: Attempter,
  witness: Witness,
): boolean {
  const isNamed = ({ email, subject }: Person): boolean =>
    normalizeEmail(userId) === email || userId === subject;
  if (witness.by === "sign_in") {
    return operatorId ? operatorId === witness.operatorId : isNamed(witness);
  }
  if (witness.tenantId !== tenantId) return false;
  // Their personal key or a product's runs may name them otherwise than their claims do.
  return witness.userId === userId || (witness.by === "user" && isNamed(witness));
}

/** Why the witness does not show that the link's own user followed it, if it does not. */
function doubtOf(
  ctx: ActorContext,
  attempt: ConnectAttempt,
  consent: Consent,
  witness: Witness,
): string | undefined {
  const isSame = isWhomItIsFor(attempt, witness);
  if (witness.by === "product") return isSame ? undefined : "The link was made for another user";
  if (consent.confirmUrl) return "The product confirms this source's connections itself";
  if (consent.browser !== ctx.keyring.hash(witness.browser))
    return "The link was opened in another browser";
  const name = witness.by === "user" ? witness.name : witness.email;
  return isSame
    ? undefined
    : `You are signed in as ${name}, and the link was made for someone else`;
}

/** An earlier grant is only erased: see `dropGrant`. */
async function keepGrant(
  tx: Change,
  key: ConnectionKey,
  attempt: ConnectAttempt,
  madeFor: string,
): Promise<Confirmed> {
  const { rules, records } = await situationOf(tx, key);
  const { credentials } = tx.keyring.privileged();
  const before = records.find(({ userId }) => userId === key.userId);
  const { oauth } = before ? credentials.unseal<Pushed>(before.sealedPushed) : {};
  const data = {
    id: newId("conn"),
    credential: "oauth" as const,
    operatorId: attempt.operatorId,
    madeFor,
    sealedPushed: credentials.seal({ oauth }),
    sealedGrant: attempt.sealedGrant,
    expired: false,
    refreshes: 0,
    refreshLock: null,
    createdAt: new Date(),
    lastUsedAt: null,
  };
  const after = await tx.db.connection.upsert({
    where: whereKey(key),
    create: { ...key, ...data },
    update: data,
  });
  await audit(tx, {
    action: "connection.connect",
    subject: subjectOf(key),
    before: before && auditedOf(before),
    after: { ...auditedOf(after), grantedBy: key.userId ? undefined : attempt.userId || undefined },
  });
  if (attempt.operatorId) await syncNow(tx, key.sourceName, "request");
  return { ...viewOf(rules, after, records), source: key.sourceName };
}

function usedUp(): Failure {
  return new Failure(
    "forbidden",
    `This code has been used, is over ${STEP_MINUTES} minutes old, or is not one of ours.`,
  );
}

/** Whom a code waits for. It stays unused. */
export async function attempterOf(ctx: Platform, code: string): Promise<Attempter> {
  const attempt = await findStep(ctx, "confirm", code);
  if (!attempt) throw usedUp();
  return attempt;
}

/** Whatever comes of it, the code is used up. */
export async function confirmConnection(
  ctx: ActorContext,
  code: string,
  witness: Witness,
): Promise<Confirmed> {
  const attempt = await findStep(ctx, "confirm", code);
  if (!attempt?.sealedState || !attempt.sealedGrant) throw usedUp();
  const { credentials } = ctx.keyring.privileged();
  const consent = credentials.unseal<Consent>(attempt.sealedState);
  const doubt = doubtOf(ctx, attempt, consent, witness);
  if (doubt) {
    const { tenantId, userId } =
      witness.by === "sign_in" ? { tenantId: attempt.tenantId, userId: witness.email } : witness;
    const grant = credentials.unseal<Grant>(attempt.sealedGrant);
    if (await useStep(ctx, attempt))
      await dropGrant(ctx, { sourceName: attempt.sourceName, tenantId, userId }, grant);
    throw new Failure("forbidden", `${doubt}. Nothing was connected to ${attempt.sourceName}.`);
  }
  const { sourceName, tenantId, userId } = attempt;
  const key = { sourceName, tenantId, userId: consent.per === "user" ? userId : "" };
  return changeConnection(ctx, key, {}, async (tx) => {
    if (!(await useStep(tx, attempt))) throw usedUp();
    return keepGrant(tx, key, attempt, consent.madeFor);
  });
}
