import { type ActorContext, audit, change, type Subject } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Operator, OperatorRole } from "@/lib/platform/generated/client";
import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { hashPassword, passwordMatches } from "./password";

/** One lock for all of them, so two admins cannot remove each other at once. */
export const OPERATORS: Subject = { lock: "operators", urgent: true };

export function normalizeEmail(email: string): string {
  return email.trim().toLowerCase();
}

export async function createOperator(
  ctx: ActorContext,
  request: { email: string; role: OperatorRole; sources?: string[]; password?: string },
): Promise<Operator> {
  const email = normalizeEmail(request.email);
  const passwordHash = request.password ? await hashPassword(request.password) : null;
  return change(ctx, OPERATORS, async (tx) => {
    if (await tx.db.operator.findUnique({ where: { email } })) {
      throw new Failure("conflict", `${email} is already an operator.`);
    }
    await audit(tx, { action: "operator.create", subject: email, after: { role: request.role } });
    return tx.db.operator.create({
      data: { id: newId("op"), email, role: request.role, sources: request.sources, passwordHash },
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
