import { sameSlots } from "@/lib/catalog/slot-set";
import { canonicalJson } from "@/lib/platform/json";
import { freshSnapshot } from "./fresh-snapshot";
import type { RunContext } from "./run-context";
import { limitsOf, ownLimits } from "./run-limits";
import type { RunRequest } from "./run-request";
import type { Membership, Snapshot } from "./snapshot";
import { worstClassOf } from "./worst-class";

interface Fresh {
  samePrincipal: boolean;
  sameLimits: boolean;
  snapshot: Snapshot;
  membership: Membership;
}

/** What the request that started this run would get now. */
async function freshStart(ctx: RunContext, request: RunRequest): Promise<Fresh> {
  const { principal, snapshot, membership } = await freshSnapshot(ctx, ctx.mirror, request);
  const limits = limitsOf({ snapshot, limits: ownLimits(ctx.config, request, snapshot) });
  return {
    samePrincipal: same(principal, ctx.run.subject.principal),
    sameLimits: same(limits, limitsOf(ctx.run)),
    snapshot,
    membership,
  };
}

function same(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/**
 * Whether a new run would differ from this one. A change to tools that the principal cannot see does
 * not count, or the new run would tell them of it.
 */
export async function isOutdated(ctx: RunContext, request: RunRequest): Promise<boolean> {
  const { samePrincipal, sameLimits, snapshot, membership } = await freshStart(ctx, request);
  if (!samePrincipal || !sameLimits) return true;
  if (snapshot.id === ctx.run.snapshot.id) return false;
  return !(
    same(snapshot.selection, ctx.run.snapshot.selection) &&
    sameSlots(membership.eligible, ctx.membership.eligible)
  );
}

/** Whether a new run would be given other tools upfront, or could do better or worse. */
export async function hasOutdatedListing(ctx: RunContext, request: RunRequest): Promise<boolean> {
  const slotsOf = ({ direct }: Membership): number[] => direct.map(({ slot }) => slot);
  const { sameLimits, membership } = await freshStart(ctx, request);
  if (!sameLimits || !same(slotsOf(membership), slotsOf(ctx.membership))) return true;
  if (membership === ctx.membership) return false;
  return (await worstClassOf(ctx, membership)) !== (await worstClassOf(ctx, ctx.membership));
}
