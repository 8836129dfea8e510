import { type ActorContext, audit, change, type Subject } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Operator } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { type Grant, tidyGrant } from "./grant";
import { hashPassword, passwordMatches } from "./password";

/** One lock for all of them, so two admins cannot remove each other at once. */
export const OPERATORS: Subject = { lock: "operators", urgent: true };

export function normalizeEmail(email: string): string {
  return email.trim().toLowerCase();
}

export async function createOperator(
  ctx: ActorContext,
  request: Grant & { email: string; password?: string },
): Promise<Operator> {
  const email = normalizeEmail(request.email);
  const passwordHash = request.password ? await hashPassword(request.password) : null;
  const grant = tidyGrant(request);
  return change(ctx, OPERATORS, async (tx) => {
    const known = await tx.db.operator.findUnique({ where: { email } });
    if (known) {
      const how = known.role ? "" : ", by a group. To add them by hand, remove them first";
      throw new Failure("conflict", `${email} is already an operator${how}.`);
    }
    await audit(tx, { action: "operator.create", subject: email, after: grant });
    return tx.db.operator.create({
      data: { id: newId("op"), email, ...grant, passwordHash },
    });
  });
}

export async function operatorWithPassword(
  ctx: Platform,
  email: string,
  password: string,
): Promise<Operator | undefined> {
  const operator = await ctx.db.operator.findUnique({ where: { email: normalizeEmail(email) } });
  const matches = await passwordMatches(password, operator?.passwordHash ?? null);
  return matches && operator ? operator : undefined;
}
