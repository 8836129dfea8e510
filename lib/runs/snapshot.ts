import type { Agent } from "@/lib/access/agent";
import { type Subject, withinRunLimit } from "@/lib/access/condition";
import { frozenJudge, judgeOf, passedRuleIds } from "@/lib/access/eligibility";
import { type Selection, selectionOf } from "@/lib/access/selection";
import { deciderOf } from "@/lib/access/verdict";
import type { Mirror, VersionRecord } from "@/lib/catalog/mirror";
import { statesAt } from "@/lib/catalog/revisions";
import { type SlotSet, slotSetOf } from "@/lib/catalog/slot-set";
import { catalogState } from "@/lib/catalog/state";
import { IDLE_MS } from "@/lib/platform/cache";
import { byId } from "@/lib/platform/page";
import type { Platform } from "@/lib/platform/platform";
import { runsState } from "./state";

/** Small at any catalog size. Its members follow from it, and never change. */
export interface Snapshot {
  id: string;
  revision: number;
  passedRules: string[];
  selection: Selection | null;
}

export interface Membership {
  eligible: SlotSet;
  count: number;
  /** What sending every eligible definition would cost. */
  tokens: number;
  /** By tool id, like `fallback`. */
  direct: VersionRecord[];
  fallback: VersionRecord[];
  /** The members that no search ranks: the direct ones, and those that are only a fallback. */
  unranked: Set<VersionRecord>;
}

/** Evaluates each distinct rule once. Subjects with the same outcome share a snapshot. */
export function freezeSnapshot(
  ctx: Platform,
  mirror: Mirror,
  subject: Subject,
  agent: Agent | undefined,
): Snapshot {
  const outcome = withinRunLimit(() => ({
    revision: mirror.revision,
    passedRules: passedRuleIds(mirror, judgeOf(mirror.rules, subject)),
    selection: agent ? selectionOf(agent, subject) : null,
  }));
  return { id: `snap_${ctx.keyring.hash(outcome).slice(0, 32)}`, ...outcome };
}

async function deriveMembership(
  ctx: Platform,
  mirror: Mirror,
  snapshot: Snapshot,
): Promise<Membership> {
  const decide = deciderOf(frozenJudge(snapshot.passedRules), snapshot.selection);
  const eligible: VersionRecord[] = [];
  const direct: VersionRecord[] = [];
  const fallback: VersionRecord[] = [];
  const unranked = new Set<VersionRecord>();
  for (const state of await statesAt(ctx, mirror, snapshot.revision)) {
    const verdict = decide(state);
    if (!verdict.eligible || !state.version) continue;
    eligible.push(state.version);
    if (verdict.direct) direct.push(state.version);
    if (verdict.fallback) fallback.push(state.version);
    if (verdict.direct || verdict.fallbackOnly) unranked.add(state.version);
  }
  const byToolId = (a: VersionRecord, b: VersionRecord): number => byId(a.tool, b.tool);
  return {
    eligible: slotSetOf(eligible, mirror),
    count: eligible.length,
    tokens: eligible.reduce((sum, version) => sum + version.tokens, 0),
    direct: direct.sort(byToolId),
    fallback: fallback.sort(byToolId),
    unranked,
  };
}

export async function membershipOf(
  ctx: Platform,
  mirror: Mirror,
  snapshot: Snapshot,
): Promise<Membership> {
  const cache = runsState(ctx).memberships;
  let known = cache.get(snapshot.id);
  if (!known) {
    const membership = deriveMembership(ctx, mirror, snapshot);
    known = { membership, revision: snapshot.revision, usedAt: 0 };
    cache.set(snapshot.id, known);
    membership.catch(() => cache.delete(snapshot.id));
  }
  known.usedAt = Date.now();
  return known.membership;
}

/**
 * Forgets the snapshots that no new run can get and that no request has used lately, which lets the
 * mirror drop their old versions. A run that comes back has its membership derived again.
 */
export function forgetIdleSnapshots(ctx: Platform, now: number): void {
  const { memberships, searchable } = runsState(ctx);
  const revisionNow = catalogState(ctx).mirrored?.mirror.revision ?? 0;
  for (const [id, { revision, usedAt }] of [...memberships.entries()]) {
    if (revision < revisionNow && usedAt + IDLE_MS < now) memberships.delete(id);
  }
  for (const key of [...searchable.keys()]) {
    if (!memberships.has(key.slice(0, key.indexOf(" ")))) searchable.delete(key);
  }
}
