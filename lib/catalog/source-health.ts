import { asSystem, change } from "@/lib/platform/change";
import { enqueue } from "@/lib/platform/jobs";
import type { Platform } from "@/lib/platform/platform";
import { raiseAlert, resolveAlerts } from "./alerts";
import { catalogState } from "./state";

const FAILURES_UNTIL_DOWN = 3;

export function scheduleProbe(ctx: Platform, source: string, attempt: number): Promise<void> {
  const delayMs = Math.min(1000 * 1.5 ** attempt, 10_000);
  return enqueue(ctx, "probe", { source, attempt }, { key: `probe:${source}`, delayMs });
}

/** A transport failure or a timeout. `reason` holds no argument, result or secret. */
export async function noteFailure(ctx: Platform, name: string, reason: string): Promise<void> {
  const failures = (catalogState(ctx).failures.get(name) ?? 0) + 1;
  catalogState(ctx).failures.set(name, failures % FAILURES_UNTIL_DOWN);
  if (failures < FAILURES_UNTIL_DOWN) return;
  await change(asSystem(ctx), async (tx) => {
    const { count } = await tx.db.source.updateMany({
      where: { name, deletedAt: null, health: { not: "down" } },
      data: { health: "down", healthReason: reason },
    });
    if (count === 0) return;
    const message = `${name} is down, so search omits its tools and calls fail fast. ${reason}`;
    await raiseAlert(tx, "source_down", name, message);
    await scheduleProbe(tx, name, 0);
  });
}

/** A call was answered. That alone does not bring back a source that is down. */
export async function noteAnswer(ctx: Platform, name: string): Promise<void> {
  const first = !catalogState(ctx).failures.has(name);
  catalogState(ctx).failures.set(name, 0);
  if (!first) return;
  await ctx.db.source.updateMany({ where: { name, health: "unknown" }, data: { health: "up" } });
}

/** A harmless request of our own was answered. */
export async function markUp(ctx: Platform, name: string): Promise<void> {
  catalogState(ctx).failures.set(name, 0);
  await change(asSystem(ctx), async (tx) => {
    await tx.db.source.update({ where: { name }, data: { health: "up", healthReason: null } });
    await resolveAlerts(tx, ["source_down"], name);
  });
}

/** What we knew of a source's health was about its old configuration. */
export async function forgetHealth(ctx: Platform, name: string): Promise<void> {
  catalogState(ctx).failures.delete(name);
  await ctx.db.source.update({ where: { name }, data: { health: "unknown", healthReason: null } });
  await resolveAlerts(ctx, ["source_down"], name);
}
