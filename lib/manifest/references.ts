import { type Agent, parseEntry } from "@/lib/access/agent";
import { patternOf } from "@/lib/access/policy-terms";
import { sourceOf } from "@/lib/catalog/tool-name";
import { matchesGlob } from "@/lib/platform/glob";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import type { Manifest, Path, Problem } from "./manifest";

/** A place in a manifest that names tools. */
export interface Reference {
  path: Path;
  pattern: string;
  /** Only an agent's or a policy's entries may hold wildcards. */
  glob: boolean;
}

/** The ids of each source's tools. Undefined for a source whose listing is not known. */
export type Listed = Map<string, string[] | undefined>;

const LISTS = ["tools", "discoverable_tools", "fallback_tools"] as const;
const SHOWN_IDS = 3;

export function agentReferences(name: string, agent: Agent): Reference[] {
  return LISTS.flatMap((list) =>
    (agent[list] ?? []).map((entry, index) => ({
      path: ["agents", name, list, index],
      pattern: parseEntry(entry).pattern,
      glob: true,
    })),
  );
}

/** Apart from the others, since these may match nothing yet. */
export function policyReferences({ policies = {} }: Manifest): Reference[] {
  return Object.entries(policies).flatMap(([name, { tools }]) =>
    tools.map((entry, index) => ({
      path: ["policies", name, "tools", index],
      pattern: patternOf(entry),
      glob: true,
    })),
  );
}

export function referencesOf({ sources, tools, agents }: Manifest): Reference[] {
  const allowed = Object.entries(sources).flatMap(([name, { config }]) =>
    (config?.tools ?? []).map((tool, index) => ({
      path: ["sources", name, "tools", index],
      pattern: `${name}.${tool}`,
      glob: true,
    })),
  );
  const settings = Object.entries(tools).flatMap(([id, { card }]) => [
    { path: ["tools", id], pattern: id, glob: false },
    ...(card?.useInstead ?? []).map((pattern, index) => ({
      path: ["tools", id, "card", "useInstead", index],
      pattern,
      glob: false,
    })),
  ]);
  const entries = Object.entries(agents).flatMap(([name, agent]) => agentReferences(name, agent));
  return [...allowed, ...settings, ...entries];
}

/** The sources that could hold a tool that it names. */
export function sourcesOf({ pattern, glob }: Reference, listed: Listed): string[] {
  const [head = ""] = pattern.split("*", 1);
  if (glob && head !== pattern && !head.includes(".")) {
    return [...listed.keys()].filter((name) => name.startsWith(head));
  }
  return listed.has(sourceOf(pattern)) ? [sourceOf(pattern)] : [];
}

/** Those that are known to match no tool. */
export function unmatched(references: Reference[], listed: Listed): Reference[] {
  const ids = new Set([...listed.values()].flat());
  return references.filter((reference) => {
    const { pattern, glob } = reference;
    const matches = (id: string): boolean => matchesGlob(pattern, id);
    const mayHold = (source: string): boolean => {
      const own = listed.get(source);
      return !own || (glob && pattern.includes("*") && own.some(matches));
    };
    if (!glob && pattern.includes("*") && !ids.has(pattern)) return true;
    if (!/[.*]/.test(pattern)) return true;
    return !ids.has(pattern) && !sourcesOf(reference, listed).some(mayHold);
  });
}

/** For `crm.contacts_*`, each id cut after each of its words, with the wildcard put back. */
function nearPatterns(pattern: string, ids: string[]): string[] {
  if (!pattern.endsWith("*")) return ids;
  return ids.flatMap((id) =>
    [...id.matchAll(/[._/-]|(?<=[a-z])(?=[A-Z])|$/g)].map(
      ({ 0: joint, index }) => `${id.slice(0, index)}${joint}*`,
    ),
  );
}

function adviceFor(reference: Reference, listed: Listed): string {
  const { pattern, glob } = reference;
  if (!glob && pattern.includes("*"))
    return "Wildcards are for agents' lists and policies. Name one tool here.";
  const source = sourceOf(pattern);
  if (pattern === source && listed.has(source)) return `Did you mean "${source}.*"?`;
  const ids = listed.get(source);
  if (!ids) {
    const bare = [...listed.values()].flat().find((id) => id?.endsWith(`.${pattern}`));
    if (bare) return `Did you mean "${bare}"?`;
    if (!pattern.includes(".")) return "A tool's id is its source's name, a dot and its own name.";
    const fix = didYouMean(source, listed.keys()) ?? "Declare it under sources.";
    return `There is no source named ${source}. ${fix}`;
  }
  if (ids.length === 0) return `${source} has no tools.`;
  const more = ids.length > SHOWN_IDS ? ` and ${ids.length - SHOWN_IDS} more` : "";
  const local = (id: string): string => id.slice(source.length + 1);
  return (
    didYouMean(local(pattern), nearPatterns(pattern, ids).map(local))?.replace(
      '"',
      `"${source}.`,
    ) ?? `${source} has ${ids.slice(0, SHOWN_IDS).map(local).join(", ")}${more}.`
  );
}

export function matchesNothing(reference: Reference, listed: Listed): Problem {
  const message = `${reference.pattern} matches no tool. ${adviceFor(reference, listed)}`;
  return { path: reference.path, message };
}
