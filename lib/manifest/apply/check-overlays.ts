import { openAlerts } from "@/lib/catalog/alerts";
import { type Misfit, misfitsOf } from "@/lib/catalog/apply-overlay";
import type { Overlay } from "@/lib/catalog/overlay";
import { previewOverlay } from "@/lib/catalog/preview-overlay";
import { sourceOf } from "@/lib/catalog/tool-name";
import type { Platform } from "@/lib/platform/platform";
import { inSlices } from "@/lib/platform/slices";
import type { Manifest, Path, Problem } from "../manifest";
import type { Stored } from "../stored";
import { differingFields, type Plan } from "./plan";
import type { Survey } from "./survey";

function pathOf(id: string, { hidden = [] }: Overlay, { field, pointer }: Misfit): Path {
  return ["tools", id, "overlay", field, field === "hidden" ? hidden.indexOf(pointer) : pointer];
}

/** The overlays that the plan leaves as they are, and that keep a stated tool out of service. */
async function openMisfits(ctx: Platform, ids: Set<string>): Promise<Problem[]> {
  return [...(await openAlerts(ctx, "overlay_misfit"))]
    .filter(([id]) => ids.has(id))
    .map(([id, message]) => ({ path: ["tools", id, "overlay"], message }));
}

/**
 * A new overlay that does not fit the catalog's tool is a mistake. Where the source is what changes,
 * or has changed, it is only a warning: the catalog then withdraws the tool until the two agree.
 */
export async function checkOverlays(
  ctx: Platform,
  manifest: Manifest,
  stored: Stored,
  plan: Plan,
  survey: Survey,
): Promise<{ problems: Problem[]; warnings: Problem[] }> {
  const [problems, warnings]: [Problem[], Problem[]] = [[], []];
  const inCatalog = new Set([...survey.before.values()].flat());
  const unchecked = new Map([...stored.tools].map(([id, { overlay }]) => [id, overlay]));
  const changed = plan.tools.filter((step) => differingFields(step).includes("overlay"));

  for (const { name: id, after } of changed) {
    const overlay = after?.overlay;
    unchecked.set(id, overlay);
    if (!overlay || !inCatalog.has(id) || survey.reconfigured.has(sourceOf(id))) continue;
    unchecked.delete(id);
    const preview = await previewOverlay(ctx, id, overlay);
    for (const misfit of preview.problems) {
      const message = `The overlay does not fit ${id}: ${misfit.message}`;
      problems.push({ path: pathOf(id, overlay, misfit), message });
    }
    if (preview.endsVersion) {
      const message = `This overlay restricts ${id} further, so it revokes the version that live runs hold.`;
      warnings.push({ path: ["tools", id, "overlay"], message });
    }
  }

  await inSlices([...unchecked], ([id, overlay]) => {
    const definition = survey.definitions.get(id);
    if (!overlay || !definition) return;
    for (const misfit of misfitsOf(definition, overlay)) {
      const isStated = manifest.tools[id]?.overlay;
      warnings.push({
        path: isStated ? pathOf(id, overlay, misfit) : ["sources", sourceOf(id)],
        message: `${id} will be out of service until its overlay is mended. ${misfit.message}`,
      });
    }
  });

  const asBefore = new Set(Object.keys(manifest.tools).filter((id) => !survey.definitions.has(id)));
  for (const { name } of changed) asBefore.delete(name);
  return { problems, warnings: [...warnings, ...(await openMisfits(ctx, asBefore))] };
}
