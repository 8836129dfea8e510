import { asSystem, changeCatalog } from "@/lib/platform/change";
import { enqueue } from "@/lib/platform/jobs";
import type { Platform } from "@/lib/platform/platform";
import { raiseAlert, resolveAlerts } from "./alerts";

export function scheduleProbe(ctx: Platform, source: string, attempt: number): Promise<void> {
  const delayMs = Math.min(1000 * 1.5 ** attempt, 10_000);
  return enqueue(ctx, "probe", { source, attempt }, { key: `probe:${source}`, delayMs });
}

/** Calls failed under this configuration, and so did a harmless request of our own. */
export async function markDown(
  ctx: Platform,
  { name, configEpoch }: { name: string; configEpoch: number },
  reason: string,
): Promise<void> {
  await changeCatalog(asSystem(ctx), "brief", async (tx) => {
    const { count } = await tx.db.source.updateMany({
      where: { name, configEpoch, deletedAt: null, health: { not: "down" } },
      data: { health: "down", healthReason: reason },
    });
    if (count === 0) return;
    const message = `${name} is down, so search lists its tools as unavailable and calls fail fast. ${reason}`;
    await raiseAlert(tx, "source_down", name, message);
    await scheduleProbe(tx, name, 0);
  });
}

/** A source of which nothing was known has answered. */
export async function markHeard(ctx: Platform, name: string): Promise<void> {
  await ctx.db.source.updateMany({ where: { name, health: "unknown" }, data: { health: "up" } });
}

/** A harmless request of our own was answered. */
export async function markUp(ctx: Platform, name: string): Promise<void> {
  await changeCatalog(asSystem(ctx), "brief", async (tx) => {
    await tx.db.source.update({ where: { name }, data: { health: "up", healthReason: null } });
    await resolveAlerts(tx, ["source_down"], name);
  });
}

/** What we knew of a source's health was about its old configuration. */
export async function forgetHealth(ctx: Platform, name: string): Promise<void> {
  await ctx.db.source.update({ where: { name }, data: { health: "unknown", healthReason: null } });
  await resolveAlerts(ctx, ["source_down"], name);
}
