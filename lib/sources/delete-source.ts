import { resolveAlerts } from "@/lib/catalog/alerts";
import { removeTools } from "@/lib/catalog/apply-listing";
import { reviseSourceRule } from "@/lib/catalog/revisions";
import { forgetHealth } from "@/lib/catalog/source-health";
import { type ActorContext, audit, changeCatalog, paceFor } from "@/lib/platform/change";
import type { Expected } from "@/lib/platform/edits";
import { deleteAllConnections } from "./connections/change-connections";
import { deleteCaptures, UNTIL_IT_RETURNS } from "./erase-captures";
import { refuseIfFromFile } from "./put-source";
import { getSourceRow, lockSources, requireSourceAs } from "./stored-config";

/** Erasing so many takes too long for other changes to wait. */
const MANY_CAPTURES = 500;

/** Revokes its tools and erases its secrets, connections and captures. Cards, rules and history stay. */
export async function deleteSource(
  ctx: ActorContext,
  name: string,
  { fromFile = false, expected = {} }: { fromFile?: boolean; expected?: Expected } = {},
): Promise<{ name: string; removed: number }> {
  const tools = await ctx.db.tool.count({ where: { sourceName: name } });
  const captures = await ctx.db.capture.count({ where: { sourceName: name }, take: MANY_CAPTURES });
  const pace = captures < MANY_CAPTURES ? paceFor(tools, "urgent") : "long";
  return changeCatalog(ctx, pace, async (tx) => {
    await lockSources(tx, [name]);
    const source = await getSourceRow(tx, name);
    requireSourceAs(expected, name, source);
    if (!fromFile) refuseIfFromFile(source);
    const removed = await removeTools(tx, name);
    await reviseSourceRule(tx, name, null);
    await tx.db.source.update({
      where: { name },
      data: { deletedAt: new Date(), sealedConfig: new Uint8Array(), spec: null, listedAt: null },
    });
    await deleteAllConnections(tx, name);
    await deleteCaptures(tx, name, UNTIL_IT_RETURNS);
    await forgetHealth(tx, name);
    await resolveAlerts(tx, ["listing_held", "sync_failed"], name);
    await audit(tx, { action: "source.delete", subject: name, before: source.settings });
    return { name, removed };
  });
}
