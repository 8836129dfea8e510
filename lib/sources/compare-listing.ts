import { digestListing } from "@/lib/catalog/digest-listing";
import { differencesOf, listedDigests } from "@/lib/catalog/plan-listing";
import type { Platform } from "@/lib/platform/platform";
import { askForTools } from "./ask-for-tools";
import { getSourceRow } from "./stored-config";
import { knownToCompile } from "./sync-source";

type Comparison = Record<"added" | "changed" | "removed", string[]>;

/** The ids that a sync would now find added, changed or removed. It changes nothing. */
export async function compareListing(ctx: Platform, name: string): Promise<Comparison> {
  const source = await getSourceRow(ctx, name);
  const listing = await askForTools(ctx, source);
  const known = await listedDigests(ctx, name);
  const { tools } = await digestListing(name, listing.tools, knownToCompile(source, known));
  const compared: Comparison = { added: [], changed: [], removed: [] };
  for (const { id, listed } of (await differencesOf(known, tools)).differences) {
    if (listed) compared[known.get(id) ? "changed" : "added"].push(id);
    else compared.removed.push(id);
  }
  return compared;
}
