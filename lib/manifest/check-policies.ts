import type { Policy } from "@/lib/access/policy";
import { idleWarnings } from "@/lib/access/policy-coverage";
import { malformedEntries } from "@/lib/access/policy-entries";
import type { Manifest, Problem } from "./manifest";
import { type Listed, matchesNothing, policyReferences, unmatched } from "./references";

const MAX_REPORTED = 100;

/**
 * A policy may name tools that are yet to come, so an entry that matches nothing is only a warning.
 * A malformed one is a mistake, unless it is `held` already: a tool that leaves blocks nothing.
 */
export function checkPolicies(
  manifest: Manifest,
  listed: Listed,
  held: Map<string, Policy>,
): { problems: Problem[]; warnings: Problem[] } {
  const stated = Object.entries(manifest.policies ?? {});
  const known = {
    ids: [...listed.values()].flatMap((ids) => ids ?? []),
    isUnlisted: (source: string) => listed.has(source) && !listed.get(source),
  };
  const problems = stated.flatMap(([name, { tools }]) =>
    malformedEntries(tools, known, held.get(name)?.tools).map(({ path, message }) => ({
      path: ["policies", name, ...path],
      message,
    })),
  );
  const idle = stated.flatMap(([name, policy]) =>
    idleWarnings(policy).map(({ message }) => ({ path: ["policies", name], message })),
  );
  const dead = unmatched(policyReferences(manifest), listed).slice(0, MAX_REPORTED);
  return {
    problems: problems.slice(0, MAX_REPORTED),
    warnings: [...idle, ...dead.map((one) => matchesNothing(one, listed))],
  };
}
