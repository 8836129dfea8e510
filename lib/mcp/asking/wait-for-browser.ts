import { setTimeout as sleep } from "node:timers/promises";
import { beginRequest, type RequestContext } from "@/lib/platform/request";
import { stoppingSignal } from "@/lib/platform/stopping";

export const BROWSER_WAIT_MS = 40_000;
/** The official clients give up on a request after 60 seconds, and the call has yet to be made. */
const PATIENCE_MS = 55_000;
const POLL_MS = 500;

/**
 * Before 2026-07-28 the question and the wait are parts of one request. A client that answers after
 * that patience would have run out has more of it.
 */
export function deadlineOf(askedAt: number, now: number): number {
  const givesUpAt = askedAt + PATIENCE_MS;
  return Math.min(now + BROWSER_WAIT_MS, givesUpAt > now ? givesUpAt : Number.POSITIVE_INFINITY);
}

/**
 * Waits for what the user does in their browser, which may reach any node, or until the caller leaves
 * or this node stops.
 */
export async function waitForBrowser(
  ctx: RequestContext,
  askedAt: number,
  isDone: (now: RequestContext) => Promise<boolean>,
): Promise<void> {
  const { signal } = ctx;
  const deadline = deadlineOf(askedAt, Date.now());
  while (!signal?.aborted && !stoppingSignal(ctx).aborted && Date.now() < deadline) {
    if (await isDone(await beginRequest(ctx, ctx.requestId))) return;
    await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
  }
}
