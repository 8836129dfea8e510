import { audit, type Change, change } from "@/lib/platform/change";
import { etagOf } from "@/lib/platform/edits";
import type { Operator } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { type Claims, type GroupsRefusal, groupsIn, hasUnverifiedEmail } from "./claims";
import { mappingsOf, operatorView } from "./operator-view";
import { normalizeEmail, OPERATORS } from "./operators";

export type ProfileRefusal =
  "no_email" | "unverified" | "not_an_operator" | "no_mapped_group" | GroupsRefusal;

/** What the provider said of someone. The sign-in has checked that both are of one subject. */
export interface Profile {
  userinfo: Claims;
  idToken: Claims;
}

async function auditedStanding(tx: Change, operator: Operator): Promise<object> {
  const { role, sources, groups } = await operatorView(tx, operator);
  return { role, sources, groups };
}

/** Keeps all of their groups, mapped or not, so that a new mapping needs no new sign-in. */
async function recordGroups(
  tx: Change,
  known: Operator | null,
  person: { email: string; subject: string; groups: string[] },
): Promise<Operator> {
  const data = { ...person, groupsReadAt: new Date() };
  // When an address passes to another account, the first one's sessions must not get its groups.
  const sessionEpoch = { increment: known?.subject === person.subject ? 0 : 1 };
  const operator = await tx.db.operator.upsert({
    where: { email: person.email },
    create: { id: newId("op"), ...data },
    update: { ...data, sessionEpoch },
  });
  const before = known && (await auditedStanding(tx, known));
  const after = await auditedStanding(tx, operator);
  if (etagOf(before) !== etagOf(after)) {
    const action = known ? "operator.groups" : "operator.create";
    await audit(tx, { action, subject: person.email, before, after });
  }
  return operator;
}

/** The operator who was added by hand with this address, or else the one that their groups make. */
export async function operatorOfProfile(
  ctx: Platform,
  { userinfo, idToken }: Profile,
): Promise<Operator | ProfileRefusal> {
  if (typeof userinfo.email !== "string" || !/^[^\0]{1,320}$/.test(userinfo.email.trim())) {
    return "no_email";
  }
  if (hasUnverifiedEmail([userinfo, idToken])) return "unverified";
  const email = normalizeEmail(userinfo.email);
  const claimed = groupsIn([userinfo, idToken], ctx.config.TOOLCRIB_OIDC_GROUPS_CLAIM);
  const groups = Array.isArray(claimed) ? claimed : [];

  return change({ ...ctx, actor: email }, OPERATORS, async (tx) => {
    const known = await tx.db.operator.findUnique({ where: { email } });
    if (known?.role) return known;
    const person = { email, subject: String(userinfo.sub), groups };
    if ((await mappingsOf(tx, groups)).length > 0) return recordGroups(tx, known, person);
    // Their other sessions lose what this sign-in no longer shows.
    if (known) await recordGroups(tx, known, person);
    if ((await tx.db.groupMapping.count()) === 0) return "not_an_operator";
    return Array.isArray(claimed) ? "no_mapped_group" : claimed;
  });
}
