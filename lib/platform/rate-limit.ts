import { RateLimiterPostgres, type RateLimiterRes } from "rate-limiter-flexible";
import { Failure } from "./errors";
import type { Platform } from "./platform";
import { platformState } from "./state";

export interface RateLimit {
  /** What is limited, as the caller is told: "calls by this user". */
  name: string;
  points: number;
  seconds: number;
}

function limiterFor(ctx: Platform, limit: RateLimit): RateLimiterPostgres {
  const { limiters } = platformState(ctx);
  const limiter =
    limiters.get(limit.name) ??
    new RateLimiterPostgres({
      storeClient: ctx.pool,
      storeType: "pool",
      tableName: "rate_limits",
      tableCreated: true,
      clearExpiredByTimeout: false,
      keyPrefix: limit.name,
      points: limit.points,
      duration: limit.seconds,
    });
  limiters.set(limit.name, limiter);
  return limiter;
}

/** Counts one attempt by `subject`, across all nodes, and throws `rate_limited` past the limit. */
export async function consume(ctx: Platform, limit: RateLimit, subject: unknown): Promise<void> {
  try {
    await limiterFor(ctx, limit).consume(ctx.keyring.hash(subject));
  } catch (refusal) {
    if (refusal instanceof Error) throw refusal;
    const retryAfter = Math.max(1, Math.ceil((refusal as RateLimiterRes).msBeforeNext / 1000));
    throw new Failure(
      "rate_limited",
      `The limit of ${limit.points} ${limit.name} in ${limit.seconds} seconds is used up. Try again in ${retryAfter} seconds.`,
      { details: { retryAfter } },
    );
  }
}

/** Counts one attempt too, but refuses none: it says how many came before it. */
export async function countEarlier(
  ctx: Platform,
  limit: RateLimit,
  subject: unknown,
): Promise<number> {
  const { consumedPoints } = await limiterFor(ctx, limit).penalty(ctx.keyring.hash(subject));
  return consumedPoints - 1;
}

export async function forgive(ctx: Platform, limit: RateLimit, subject: unknown): Promise<void> {
  await limiterFor(ctx, limit).delete(ctx.keyring.hash(subject));
}
