import { resolveMendedDigests } from "@/lib/catalog/digest-alerts";
import { scheduleProbe } from "@/lib/catalog/source-health";
import { settleStaged } from "@/lib/catalog/staged-tools";
import { scheduleTurn } from "@/lib/drafting/jobs";
import type { Platform } from "@/lib/platform/platform";
import { syncNow } from "@/lib/sources/schedule-sync";
import { failAbandonedSyncs } from "@/lib/sources/sync-history";
import { recoverCalls } from "@/lib/traces/calls/recover-calls";
import { freeAbandonedJobs } from "./job-locks";

const GRACE_MS = 30_000;

/** Each sync and probe schedules the next. This restarts the chains that a dead node broke. */
export async function reconcile(ctx: Platform): Promise<void> {
  const sources = await ctx.db.source.findMany({
    where: { deletedAt: null },
    select: { name: true, health: true, syncDueAt: true },
  });
  for (const { name, health, syncDueAt } of sources) {
    if (syncDueAt.getTime() + GRACE_MS < Date.now()) await syncNow(ctx, name, "schedule");
    if (health === "down") await scheduleProbe(ctx, name, 0);
  }
  for (const { sourceName, baseUrl } of await ctx.db.outage.findMany()) {
    await scheduleProbe(ctx, sourceName, 0, baseUrl);
  }
  await recoverCalls(ctx);
  // What a node published of a long sync, and died before moving into place.
  await settleStaged(ctx);
  await failAbandonedSyncs(ctx);
  await freeAbandonedJobs(ctx);
  await scheduleTurn(ctx);
  await resolveMendedDigests(ctx);
}
