import { currentMirror, versionsIn } from "@/lib/catalog/mirror";
import type { SourceRow } from "@/lib/catalog/read-changes";
import type { RequestContext } from "@/lib/platform/request";
import { freshSnapshot } from "./fresh-snapshot";
import type { RunHolder } from "./implicit-run";

/** The sources of which a fresh run of this holder would have a tool. No run is started. */
export async function usableSources(ctx: RequestContext, holder: RunHolder): Promise<SourceRow[]> {
  const mirror = await currentMirror(ctx);
  const { eligible } = (await freshSnapshot(ctx, mirror, holder)).membership;
  return [...new Set(versionsIn(mirror, eligible).map(({ tool }) => tool.source))];
}
