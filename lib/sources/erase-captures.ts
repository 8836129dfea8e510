import { type ActorContext, audit, type Change, change } from "@/lib/platform/change";
import { getSourceRow } from "./stored-config";

/** For a source that is deleted, whose calls go on beginning until every node has heard of that. */
export const UNTIL_IT_RETURNS = new Date("9999-01-01");

/** No node will store what it has captured of a call that began before `until`, either. */
export async function deleteCaptures(tx: Change, sourceName: string, until: Date): Promise<number> {
  await tx.db.$executeRaw`
    INSERT INTO capture_quotas (source_name, failed, erased_at)
    SELECT ${sourceName}, failed, ${until} FROM unnest(ARRAY[true, false]) AS failed
    ON CONFLICT (source_name, failed) DO UPDATE SET erased_at = EXCLUDED.erased_at`;
  return (await tx.db.capture.deleteMany({ where: { sourceName } })).count;
}

export async function resumeCaptures(tx: Change, sourceName: string): Promise<void> {
  await tx.db.captureQuota.updateMany({ where: { sourceName }, data: { erasedAt: new Date() } });
}

export function eraseCaptures(ctx: ActorContext, name: string): Promise<{ erased: number }> {
  return change(ctx, { lock: `captures of ${name}`, urgent: true }, async (tx) => {
    await getSourceRow(tx, name);
    const erased = await deleteCaptures(tx, name, new Date());
    await audit(tx, { action: "capture.erase", subject: name, before: { captures: erased } });
    return { erased };
  });
}
