import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Operator, OperatorRole } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { forgive } from "@/lib/platform/rate-limit";
import { OPERATORS } from "./operators";
import { hashPassword } from "./password";
import { ATTEMPTS_PER_ACCOUNT, attemptPassword, canSignIn, hasSingleSignOn } from "./sign-in";

export interface OperatorView {
  id: string;
  email: string;
  role: OperatorRole;
  sources: string[];
  hasPassword: boolean;
  canSignIn: boolean;
  createdAt: string;
}

export function operatorView(ctx: Platform, operator: Operator): OperatorView {
  const { id, email, role, sources, passwordHash, createdAt } = operator;
  return {
    id,
    email,
    role,
    sources,
    hasPassword: passwordHash !== null,
    canSignIn: canSignIn(ctx, operator),
    createdAt: createdAt.toISOString(),
  };
}

export async function listOperators(
  ctx: Platform,
): Promise<{ items: OperatorView[]; singleSignOn: boolean }> {
  const operators = await ctx.db.operator.findMany({ orderBy: { email: "asc" } });
  const items = operators.map((operator) => operatorView(ctx, operator));
  return { items, singleSignOn: hasSingleSignOn(ctx.config) };
}

export async function getOperator(ctx: Platform, id: string): Promise<OperatorView> {
  const operator = await ctx.db.operator.findUnique({ where: { id } });
  if (!operator) throw new Failure("not_found", `There is no operator ${id}.`);
  return operatorView(ctx, operator);
}

async function requireAnotherAdmin(tx: Change, leaving: OperatorView): Promise<void> {
  if (leaving.role !== "admin") return;
  const others = await tx.db.operator.findMany({
    where: { role: "admin", id: { not: leaving.id } },
  });
  if (others.some((other) => canSignIn(tx, other))) return;
  const message =
    others.length > 0
      ? `Besides ${leaving.email}, no admin can sign in: they have no password, and single sign-on is not set up. Give one of them a password first.`
      : `${leaving.email} is the only admin. Make another operator an admin first.`;
  throw new Failure("conflict", message);
}

export async function setOperatorRole(
  ctx: ActorContext,
  { id, role }: { id: string; role: OperatorRole },
): Promise<OperatorView> {
  return change(ctx, OPERATORS, async (tx) => {
    const before = await getOperator(tx, id);
    if (before.role === role) return before;
    await requireAnotherAdmin(tx, before);
    await audit(tx, {
      action: "operator.role",
      subject: before.email,
      before: { role: before.role },
      after: { role },
    });
    return operatorView(tx, await tx.db.operator.update({ where: { id }, data: { role } }));
  });
}

export async function removeOperator(ctx: ActorContext, id: string): Promise<OperatorView> {
  return change(ctx, OPERATORS, async (tx) => {
    const operator = await getOperator(tx, id);
    await requireAnotherAdmin(tx, operator);
    await tx.db.operator.delete({ where: { id } });
    const before = { role: operator.role };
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
    const { email } = await getOperator(tx, id);
    await audit(tx, { action: "operator.password", subject: email });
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
