import { currentMirror, versionsIn } from "@/lib/catalog/mirror";
import type { SourceRow } from "@/lib/catalog/read-changes";
import { activePrincipal } from "@/lib/identity/directory";
import type { RequestContext } from "@/lib/platform/request";
import type { RunHolder } from "./implicit-run";
import { freezeSnapshot, membershipOf } from "./snapshot";
import { agentOf, subjectOf } from "./start-run";

/** The sources of which a fresh run of this holder would have a tool. No run is started. */
export async function usableSources(
  ctx: RequestContext,
  { principal, agent }: RunHolder,
): Promise<SourceRow[]> {
  const request = { principal, agent };
  const subject = subjectOf(request, await activePrincipal(ctx, principal));
  const mirror = await currentMirror(ctx);
  const snapshot = freezeSnapshot(ctx, mirror, subject, agentOf(mirror, request));
  const { eligible } = await membershipOf(ctx, mirror, snapshot);
  return [...new Set(versionsIn(mirror, eligible).map(({ tool }) => tool.source))];
}
