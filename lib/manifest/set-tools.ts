import { sourceOf } from "@/lib/catalog/tool-name";
import { editTools } from "@/lib/catalog/update-tool";
import type { CatalogChange } from "@/lib/platform/change";
import type { ToolEntry } from "./manifest";

/**
 * Stores tools' settings even if their source has yet to list them. Such a tool has no version, so it
 * is in no snapshot, and its first version is born under these settings. The source must exist.
 */
export async function setTools(tx: CatalogChange, entries: Map<string, ToolEntry>): Promise<void> {
  const ids = [...entries.keys()];
  await tx.db.$executeRaw`
    INSERT INTO tools (id, source_name, listed_side_effect, epoch)
    SELECT id, source, 'unknown', ${tx.changeEpoch}
    FROM unnest(${ids}::text[], ${ids.map(sourceOf)}::text[]) AS stated (id, source)
    ON CONFLICT DO NOTHING`;
  await editTools(tx, ids, (id) => entries.get(id) ?? {});
}
