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
