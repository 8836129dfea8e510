import { currentMirror, hasEnded, type VersionRecord } from "@/lib/catalog/mirror";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { inSlices } from "@/lib/platform/slices";
import { activeSlots } from "./active-slots";
import { dropVersion, indexVersions } from "./live/index-versions";
import { liveIndex } from "./live/live-index";

export function dropFromIndex(ctx: Platform, versions: VersionRecord[]): Promise<void> {
  const live = liveIndex(ctx);
  return inSlices(versions, (version) => {
    if (!live.entries.has(version)) return;
    dropVersion(live, version);
    // An owner can bring a version back, and then it must be found missing.
    live.indexedAt = new WeakMap();
  });
}

/**
 * Resolves once every active version and card is indexed and embedded on this node, with the
 * vectors stored for the others, or once the model is known to be unavailable.
 */
export async function makeSearchable(ctx: Platform): Promise<void> {
  const live = liveIndex(ctx);
  const mirror = await currentMirror(await beginRequest(ctx));
  const now = Date.now();
  await dropFromIndex(
    ctx,
    [...live.entries.keys()].filter((version) => hasEnded(version, now)),
  );
  await indexVersions(ctx, live, mirror, activeSlots(ctx, mirror));
  if (live.unread.size + live.pending.size === 0) return;
  await live.model.firstAttempt;
  await live.embedPending();
}
