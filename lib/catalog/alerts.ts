import { newId } from "@/lib/platform/ids";
import type { Platform } from "@/lib/platform/platform";
import { announce } from "@/lib/platform/webhook";

export type AlertKind =
  | "listing_held"
  | "sync_failed"
  | "source_down"
  | "index_mismatch"
  | "digest_mismatch"
  | "overlay_misfit";

/** Opens an alert and announces it, unless that condition has one open already. */
export async function raiseAlert(
  ctx: Platform,
  kind: AlertKind,
  subject: string,
  message: string,
): Promise<void> {
  const alert = { id: newId("alert"), kind, subject, message };
  const openKey = `${kind}:${subject}`;
  const { count } = await ctx.db.alert.createMany({
    data: [{ ...alert, openKey }],
    skipDuplicates: true,
  });
  if (count > 0) await announce(ctx, "alert.raised", alert);
  else await ctx.db.alert.updateMany({ where: { openKey }, data: { message } });
}

/** The message of a condition's open alert. */
export async function openAlert(
  ctx: Platform,
  kind: AlertKind,
  subject: string,
): Promise<string | null> {
  const alert = await ctx.db.alert.findUnique({ where: { openKey: `${kind}:${subject}` } });
  return alert?.message ?? null;
}

/** By subject, the messages of the open alerts of one kind. */
export async function openAlerts(ctx: Platform, kind: AlertKind): Promise<Map<string, string>> {
  const where = { kind, resolvedAt: null };
  const alerts = await ctx.db.alert.findMany({ where, orderBy: { subject: "asc" } });
  return new Map(alerts.map(({ subject, message }) => [subject, message]));
}

export async function resolveAlerts(
  ctx: Platform,
  kinds: AlertKind[],
  subject: string,
): Promise<void> {
  await ctx.db.alert.updateMany({
    where: { openKey: { in: kinds.map((kind) => `${kind}:${subject}`) } },
    data: { openKey: null, resolvedAt: new Date() },
  });
}
