import { consume } from "@/lib/platform/rate-limit";
import { payerOf } from "./owners-run";
import type { RunContext } from "./run-context";

/** The narrowest limit goes first, so that one user's refusals do not use up the tenant's. */
async function limitRate(ctx: RunContext, what: string, toolId?: string): Promise<void> {
  const { tenantId, userId } = payerOf(ctx.run);
  const { config } = ctx;
  const limits: [string, number | undefined, string[]][] = [
    ["by this user", config.TOOLCRIB_RATE_LIMIT_USER, [tenantId, userId]],
    ["by this tenant", config.TOOLCRIB_RATE_LIMIT_TENANT, [tenantId]],
  ];
  if (toolId) limits.push(["to this tool", config.TOOLCRIB_RATE_LIMIT_TOOL, [toolId]]);
  for (const [whose, points, subject] of limits) {
    if (points) await consume(ctx, { name: `${what} ${whose}`, points, seconds: 60 }, subject);
  }
}

export function limitCalls(ctx: RunContext, toolId: string): Promise<void> {
  return limitRate(ctx, "calls", toolId);
}

/** Counted apart from calls, so that searching uses up none of them. */
export function limitSearches(ctx: RunContext): Promise<void> {
  return limitRate(ctx, "searches");
}

export function limitReads(ctx: RunContext): Promise<void> {
  return limitRate(ctx, "reads of results");
}
