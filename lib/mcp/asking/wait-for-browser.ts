import { setTimeout as sleep } from "node:timers/promises";
import { beginRequest, type RequestContext } from "@/lib/platform/request";

/** The official clients give up on a request after 60 seconds, and the call has yet to be made. */
export const BROWSER_WAIT_MS = 40_000;
const POLL_MS = 500;

/** Waits for what the user does in their browser, which may reach any node, or until the caller leaves. */
export async function waitForBrowser(
  ctx: RequestContext,
  isDone: (now: RequestContext) => Promise<boolean>,
): Promise<void> {
  const { signal } = ctx;
  const deadline = Date.now() + BROWSER_WAIT_MS;
  while (!signal?.aborted && Date.now() < deadline) {
    if (await isDone(await beginRequest(ctx, ctx.requestId))) return;
    await sleep(POLL_MS, undefined, { signal }).catch(() => undefined);
  }
}
