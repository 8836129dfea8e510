import type { SideEffect } from "@/lib/catalog/definition";
import { matchesGlob } from "@/lib/platform/glob";
import { type Agent, type AgentEntry, parseEntry } from "./agent";
import { evaluateCondition, type Subject } from "./condition";

export type Selector = { pattern: string; when?: string; passed: boolean };

/** An agent's lists with their conditions decided, which is all that a snapshot keeps of it. */
export type Selection = {
  direct: Selector[];
  discoverable: Selector[];
  fallback: Selector[];
  limits?: Agent["limits"];
};

export type Placement =
  /** The place `fallback` is for a tool that is in no other list, and so is never ranked. */
  | { place: "direct" | "discoverable" | "fallback"; fallback: boolean }
  /** `refusedBy` is the entry whose condition failed; without it, no entry matches. */
  | { place: "out"; refusedBy?: Selector };

export function selectionOf(agent: Agent, subject: Subject): Selection {
  const decide = (entries: AgentEntry[] = []): Selector[] =>
    entries.map(parseEntry).map(({ pattern, when }) => ({
      pattern,
      when,
      passed: when === undefined || evaluateCondition(when, subject) === true,
    }));
  return {
    direct: decide(agent.tools),
    discoverable: decide(agent.discoverable_tools),
    fallback: decide(agent.fallback_tools),
    limits: agent.limits,
  };
}

function specificity(selector: Selector | undefined): number {
  if (!selector) return -1;
  const literal = selector.pattern.replaceAll("*", "");
  return literal === selector.pattern ? Number.MAX_SAFE_INTEGER : literal.length;
}

/** Finds the most specific entry that matches an id; between equals, one that failed. */
function matcherOf(selectors: Selector[]): (id: string) => Selector | undefined {
  const ranked = selectors.toSorted(
    (a, b) => specificity(b) - specificity(a) || Number(a.passed) - Number(b.passed),
  );
  const globs = ranked.filter((selector) => selector.pattern.includes("*"));
  const exact = new Map(ranked.toReversed().map((selector) => [selector.pattern, selector]));
  return (id) => exact.get(id) ?? globs.find((selector) => matchesGlob(selector.pattern, id));
}

/**
 * Decides where an agent puts each tool. The most specific entry has the say, so a false condition
 * on one tool holds even though a glob beside it matches that tool too.
 */
export function placerOf(
  selection: Selection | null,
): (id: string, sideEffect: SideEffect) => Placement {
  if (!selection) return () => ({ place: "discoverable", fallback: false });
  const matchDirect = matcherOf(selection.direct);
  const matchDiscoverable = matcherOf(selection.discoverable);
  const matchFallback = matcherOf(selection.fallback);
  return (id, sideEffect) => {
    const direct = matchDirect(id);
    const discoverable = matchDiscoverable(id);
    const inFallback = sideEffect === "read" ? matchFallback(id) : undefined;
    const fallback = inFallback?.passed ?? false;
    const overruled =
      specificity(discoverable) > specificity(direct) && !(direct?.passed && discoverable?.passed);
    const deciding = (overruled ? discoverable : direct) ?? inFallback;
    if (!deciding?.passed) return { place: "out", refusedBy: deciding };
    if (deciding === inFallback) return { place: "fallback", fallback };
    return { place: deciding === direct ? "direct" : "discoverable", fallback };
  };
}
