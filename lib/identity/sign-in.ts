import type { Config } from "@/lib/platform/config";
import type { Operator } from "@/lib/platform/generated/client";
import type { Platform } from "@/lib/platform/platform";
import { consume, forgive, type RateLimit } from "@/lib/platform/rate-limit";
import { normalizeEmail, operatorWithPassword } from "./operators";

export const ATTEMPTS_PER_ACCOUNT: RateLimit = {
  name: "password attempts for this account",
  points: 10,
  seconds: 15 * 60,
};

// Each attempt costs a slow hash, which made-up addresses would otherwise buy without end.
const ATTEMPTS_IN_ALL: RateLimit = { name: "password attempts", points: 300, seconds: 60 };

export function hasSingleSignOn(config: Config): boolean {
  return Boolean(config.TOOLCRIB_OIDC_ISSUER && config.TOOLCRIB_OIDC_CLIENT_ID);
}

export function canSignIn(ctx: Platform, operator: Operator): boolean {
  return operator.passwordHash !== null || hasSingleSignOn(ctx.config);
}

/** Throws `rate_limited` past the limit, alike for addresses that are an operator's and not. */
export async function attemptPassword(
  ctx: Platform,
  credentials: { email: string; password: string },
): Promise<Operator | undefined> {
  const email = normalizeEmail(credentials.email);
  await consume(ctx, ATTEMPTS_PER_ACCOUNT, email);
  await consume(ctx, ATTEMPTS_IN_ALL, "all");
  const operator = await operatorWithPassword(ctx, email, credentials.password);
  if (operator) await forgive(ctx, ATTEMPTS_PER_ACCOUNT, email);
  return operator;
}

export type ProfileRefusal = "no_email" | "unverified" | "not_an_operator";

/** An identity provider vouches for an address; it never makes anyone an operator. */
export async function operatorOfProfile(
  ctx: Platform,
  profile: { email?: unknown; email_verified?: unknown },
): Promise<Operator | ProfileRefusal> {
  if (typeof profile.email !== "string") return "no_email";
  // Some providers send the claim as a string, and some, which own their addresses, omit it.
  if (String(profile.email_verified) === "false") return "unverified";
  const where = { email: normalizeEmail(profile.email) };
  return (await ctx.db.operator.findUnique({ where })) ?? "not_an_operator";
}
