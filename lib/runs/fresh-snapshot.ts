import type { Mirror } from "@/lib/catalog/mirror";
import { activePrincipal } from "@/lib/identity/directory";
import type { Principal } from "@/lib/identity/principal";
import type { RequestContext } from "@/lib/platform/request";
import type { RunRequest } from "./run-request";
import { freezeSnapshot, type Membership, membershipOf, type Snapshot } from "./snapshot";
import { agentOf, subjectOf } from "./start-run";

/** What a run of this request would get now. None is started. */
export async function freshSnapshot(
  ctx: RequestContext,
  mirror: Mirror,
  request: RunRequest,
): Promise<{ principal: Principal; snapshot: Snapshot; membership: Membership }> {
  const principal = await activePrincipal(ctx, request.principal);
  const subject = subjectOf(request, principal);
  const snapshot = freezeSnapshot(ctx, mirror, subject, agentOf(mirror, request));
  return { principal, snapshot, membership: await membershipOf(ctx, mirror, snapshot) };
}
