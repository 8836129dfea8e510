import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { hasSingleSignOn } from "@/lib/platform/config";
import { type Expected, etagOf, requireExpected, type Tagged } from "@/lib/platform/edits";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { forgive } from "@/lib/platform/rate-limit";
import { invalid } from "@/lib/platform/reading/check-value";
import { type Grant, grantSchema, tidyGrant } from "./grant";
import { allOperators, type OperatorView, operatorView } from "./operator-view";
import { OPERATORS } from "./operators";
import { hashPassword } from "./password";
import { ATTEMPTS_PER_ACCOUNT, attemptPassword } from "./sign-in";

export async function listOperators(
  ctx: Platform,
): Promise<{ items: OperatorView[]; singleSignOn: boolean }> {
  return { items: await allOperators(ctx), singleSignOn: hasSingleSignOn(ctx.config) };
}

export async function getOperator(ctx: Platform, id: string): Promise<OperatorView> {
  const operator = await ctx.db.operator.findUnique({ where: { id } });
  if (!operator) throw new Failure("not_found", `There is no operator ${id}.`);
  return operatorView(ctx, operator);
}

export function tagOperator(operator: OperatorView): Tagged<OperatorView> {
  return { ...operator, etag: etagOf([operator.role, operator.sources]) };
}

/** Whatever was given to someone who came by a group would outlast that group. */
function requireAddedByHand(
  operator: OperatorView,
): asserts operator is OperatorView & Pick<Grant, "role"> {
  if (!operator.groups) return;
  throw new Failure(
    "conflict",
    `${operator.email} came by a group, so they have no role, sources or password of their own. Change the group's mapping, or remove them and add them by hand.`,
  );
}

async function requireAnotherAdmin(tx: Change, leaving: OperatorView): Promise<void> {
  if (leaving.role !== "admin") return;
  const operators = await allOperators(tx);
  const others = operators.filter(({ id, role }) => role === "admin" && id !== leaving.id);
  if (others.some((other) => other.canSignIn)) return;
  const message =
    others.length > 0
      ? `Besides ${leaving.email}, no admin can sign in: they have no password, and single sign-on is not set up. Give one of them a password first.`
      : `${leaving.email} is the only admin. Make another operator an admin first.`;
  throw new Failure("conflict", message);
}

/** An owner who stays one keeps their sources unless new ones are given. */
function patched(before: Grant, { role = before.role, sources }: Partial<Grant>): Grant {
  const kept = role === "owner" ? before.sources : undefined;
  const grant = { role, sources: sources ?? kept };
  const [issue] = grantSchema.safeParse(grant).error?.issues ?? [];
  if (issue) throw invalid(["sources"], issue.message);
  return tidyGrant(grant);
}

export async function setOperatorRole(
  ctx: ActorContext,
  { id, ...patch }: { id: string } & Partial<Grant>,
  expected: Expected = {},
): Promise<Tagged<OperatorView>> {
  return change(ctx, OPERATORS, async (tx) => {
    const operator = tagOperator(await getOperator(tx, id));
    requireExpected(expected, `The operator ${operator.email}`, operator.etag);
    requireAddedByHand(operator);
    const before = tidyGrant(operator);
    const after = patched(before, patch);
    if (etagOf(before) === etagOf(after)) return operator;
    await requireAnotherAdmin(tx, operator);
    await audit(tx, { action: "operator.role", subject: operator.email, before, after });
    await tx.db.operator.update({ where: { id }, data: { sources: [], ...after } });
    return tagOperator(await getOperator(tx, id));
  });
}

export async function removeOperator(ctx: ActorContext, id: string): Promise<OperatorView> {
  return change(ctx, OPERATORS, async (tx) => {
    const operator = await getOperator(tx, id);
    await requireAnotherAdmin(tx, operator);
    await tx.db.operator.delete({ where: { id } });
    const { role, sources, groups } = operator;
    const before = { ...(role && tidyGrant({ role, sources })), ...(groups && { groups }) };
    await audit(tx, { action: "operator.remove", subject: operator.email, before });
    return operator;
  });
}

/** Ends all of the operator's sessions and lifts a lock-out. */
export async function setPassword(
  ctx: ActorContext,
  { id, password }: { id: string; password: string },
): Promise<OperatorView> {
  const data = { passwordHash: await hashPassword(password), sessionEpoch: { increment: 1 } };
  const operator = await change(ctx, OPERATORS, async (tx) => {
    const holder = await getOperator(tx, id);
    requireAddedByHand(holder);
    await audit(tx, { action: "operator.password", subject: holder.email });
    return tx.db.operator.update({ where: { id }, data });
  });
  await forgive(ctx, ATTEMPTS_PER_ACCOUNT, operator.email);
  return operatorView(ctx, operator);
}

export async function changeOwnPassword(
  ctx: ActorContext,
  request: { email: string; currentPassword: string; newPassword: string },
): Promise<OperatorView> {
  const { email, currentPassword, newPassword } = request;
  const operator = await attemptPassword(ctx, { email, password: currentPassword });
  if (!operator) throw new Failure("invalid_request", "That is not your current password.");
  return setPassword(ctx, { id: operator.id, password: newPassword });
}
