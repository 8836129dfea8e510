import { isDeepStrictEqual } from "node:util";
import type { Subject } from "@/lib/access/condition";
import { type Judge, judgeOf, passedRuleIds, ruleExclusions } from "@/lib/access/eligibility";
import { hasEnded, type VersionRecord, versionsIn } from "@/lib/catalog/mirror";
import { stateNow } from "@/lib/catalog/revisions";
import { type SlotSet, sameSlots, slotSetOf } from "@/lib/catalog/slot-set";
import type { Narrowing } from "@/lib/traces/event";
import type { RunContext } from "./run-context";
import { runsState } from "./state";

export interface Searchable {
  /** The same object for as long as its members are the same, so it can key a WeakMap. */
  slots: SlotSet;
  count: number;
  /** Set if a backend is down: what `slots` would be if none were. */
  withDown?: SlotSet;
  /** The agent's fallback tools that could be called now. */
  fallback: VersionRecord[];
  /** Set if the run has lost any tool since it started. */
  narrowing?: Narrowing;
}

type Scope = Pick<RunContext, "rooms" | "mirror" | "membership" | "subject"> & {
  run: Pick<RunContext["run"], "snapshot"> & { subject?: Subject };
};

export type CachedSearchable = Searchable & { toolsEpoch: number; until: number };

function allowedTest(judge: Judge, now: number): (version: VersionRecord) => boolean {
  return (version) =>
    !hasEnded(version, now) && ruleExclusions(stateNow(version.tool), judge).length === 0;
}

function derive(
  { mirror, membership }: Scope,
  judge: Judge,
  down: string[],
  now: number,
  last?: CachedSearchable,
): CachedSearchable {
  const allowed = allowedTest(judge, now);
  const isUp = ({ tool }: VersionRecord): boolean => !down.includes(tool.source.name);
  const { unranked } = membership;
  const permitted = versionsIn(mirror, membership.eligible).filter(
    (version) => !unranked.has(version) && allowed(version),
  );
  const members = permitted.filter(isUp);
  function setOf(versions: VersionRecord[]): SlotSet {
    const slots = slotSetOf(versions, mirror);
    return [last?.slots, last?.withDown].find((known) => known && sameSlots(known, slots)) ?? slots;
  }
  return {
    slots: setOf(members),
    withDown: members.length < permitted.length ? setOf(permitted) : undefined,
    count: members.length,
    fallback: membership.fallback.filter(allowed).filter(isUp),
    narrowing:
      members.length + unranked.size < membership.count
        ? { revision: mirror.revision, passedRules: passedRuleIds(mirror, judge), down }
        : undefined,
    toolsEpoch: mirror.toolsEpoch,
    until: [...permitted, ...membership.fallback].reduce(
      (soonest, { sunsetAt }) =>
        sunsetAt && sunsetAt > now ? Math.min(soonest, sunsetAt) : soonest,
      Number.POSITIVE_INFINITY,
    ),
  };
}

/** Runs share what is cached, so what the directory had made of this one's user is added here. */
function withPrincipal({ run, subject: { principal } }: Scope, searchable: Searchable): Searchable {
  const { narrowing } = searchable;
  if (!narrowing || isDeepStrictEqual(principal, run.subject?.principal)) return searchable;
  return { ...searchable, narrowing: { ...narrowing, principal } };
}

/**
 * What a search may rank: the snapshot, less its unranked tools and whatever has since been revoked,
 * disabled, ruled out or gone down. `down` is what `downFor` says of the run's principal.
 */
export function searchableNow(ctx: Scope, down: string[]): Searchable {
  const cache = runsState(ctx).searchable;
  const judge = judgeOf(ctx.mirror.rules, ctx.subject);
  const key = `${ctx.run.snapshot.id} ${passedRuleIds(ctx.mirror, judge).join()} ${down.join()}`;
  const now = Date.now();
  const last = cache.get(key);
  if (last?.toolsEpoch === ctx.mirror.toolsEpoch && now < last.until)
    return withPrincipal(ctx, last);
  const searchable = derive(ctx, judge, down, now, last);
  cache.set(key, searchable);
  return withPrincipal(ctx, searchable);
}

/** Those of these versions that the run's user may still call. */
export function allowedNow({ mirror, subject }: Scope, versions: VersionRecord[]): VersionRecord[] {
  return versions.filter(allowedTest(judgeOf(mirror.rules, subject), Date.now()));
}
