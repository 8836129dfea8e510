import type { Mirror, VersionRecord } from "@/lib/catalog/mirror";
import { hasSlot, type SlotSet } from "@/lib/catalog/slot-set";
import { sourceOf } from "@/lib/catalog/tool-name";
import { boundedCache, type Cache } from "@/lib/platform/cache";
import type { Approver } from "./asker";
import type { NamedPolicy, Policy } from "./policy";
import { askingCondition, type CoveredTool, coverageOf, mayCoverSource } from "./policy-terms";

interface Prepared {
  all: { policy: NamedPolicy; covers(tool: CoveredTool): boolean }[];
  /** Those of `all` that are worth asking about a source's tools. */
  bySource: Cache<string, Prepared["all"]>;
  /** By class and id, for the tools that are called. */
  guards: Cache<string, Guards>;
  /** By a snapshot's members. */
  asksUser: WeakMap<SlotSet, boolean>;
}

/** A condition on a tool's calls. Without `policy`, it is the tool's own. */
export interface Guard {
  policy?: string;
  condition: string;
}

export interface Guards {
  allowIf: Guard[];
  approval: (Guard & { approver: Approver })[];
}

type Policies = Pick<Mirror, "policies">;

const prepared = new WeakMap<Mirror["policies"], Prepared>();

function preparedOf({ policies }: Policies): Prepared {
  const known = prepared.get(policies) ?? {
    all: policies.map(({ name, definition }) => {
      const policy = { name, ...(definition as Policy) };
      return { policy, covers: coverageOf(policy) };
    }),
    bySource: boundedCache("policy_sources", {
      maxSize: 200_000,
      sizeCalculation: (some: Prepared["all"]) => 1 + some.length,
    }),
    guards: boundedCache("policy_guards", {
      maxSize: 50_000,
      sizeCalculation: ({ allowIf, approval }: Guards) => 1 + allowIf.length + approval.length,
    }),
    asksUser: new WeakMap(),
  };
  prepared.set(policies, known);
  return known;
}

/** The policies that cover a tool of this class, by name. */
export function policiesOn(mirror: Policies, tool: CoveredTool): NamedPolicy[] {
  const { all, bySource } = preparedOf(mirror);
  const source = sourceOf(tool.id);
  let near = bySource.get(source);
  if (!near) {
    near = all.filter(({ policy }) => mayCoverSource(policy, source));
    bySource.set(source, near);
  }
  return near.filter(({ covers }) => covers(tool)).map(({ policy }) => policy);
}

function guardsFrom(policies: NamedPolicy[]): Guards {
  return {
    allowIf: policies.flatMap(({ name, allowIf }) =>
      allowIf ? { policy: name, condition: allowIf } : [],
    ),
    approval: policies.flatMap(({ name, approver = "operator", approval }) => {
      const condition = askingCondition({ approval });
      return condition ? { policy: name, condition, approver } : [];
    }),
  };
}

/** Every condition on a call of this version: its tool's own first, then its policies'. */
export function guardsOf(mirror: Policies, { tool, sideEffect }: VersionRecord): Guards {
  const { guards } = preparedOf(mirror);
  const key = `${sideEffect} ${tool.id}`;
  let shared = guards.get(key);
  if (!shared) {
    shared = guardsFrom(policiesOn(mirror, { id: tool.id, sideEffect }));
    guards.set(key, shared);
  }
  const { allowIf, approval } = tool;
  return {
    allowIf: allowIf ? [{ condition: allowIf }, ...shared.allowIf] : shared.allowIf,
    approval: approval
      ? [{ condition: approval, approver: "operator" }, ...shared.approval]
      : shared.approval,
  };
}

/** Whether a policy has users confirm calls of one of these versions. */
export function mayAskUser(mirror: Mirror, eligible: SlotSet): boolean {
  const { all, asksUser } = preparedOf(mirror);
  const known =
    asksUser.get(eligible) ??
    all.some(
      ({ policy, covers }) =>
        policy.approver === "user" &&
        askingCondition(policy) &&
        mirror.versions.some(
          ({ slot, tool, sideEffect }) =>
            hasSlot(eligible, slot) && covers({ id: tool.id, sideEffect }),
        ),
    );
  asksUser.set(eligible, known);
  return known;
}

/** Whether some call of this version could wait for approval. */
export function mayAsk(mirror: Policies, version: VersionRecord): boolean {
  return guardsOf(mirror, version).approval.length > 0;
}
