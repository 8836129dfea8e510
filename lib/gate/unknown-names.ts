import type { Mirror } from "@/lib/catalog/mirror";
import type { Path, Problem } from "@/lib/platform/reading/check";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import type { Candidate, EvalCase } from "./case";

/** Each guess reads the whole catalog, and a file meant for another one has thousands to make. */
const MAX_GUESSES = 20;

export function candidatesOf({ candidates = [] }: EvalCase): Candidate[] {
  return candidates.map((one) => (typeof one === "string" ? { id: one } : one));
}

function toolsNamedIn(one: EvalCase): [Path, string][] {
  const { acceptable, avoid = [], forbidden = [], call } = one;
  const lists = { acceptable, avoid, forbidden, candidates: candidatesOf(one).map(({ id }) => id) };
  const listed = Object.entries(lists).flatMap(([field, ids]) =>
    ids.map((id, at): [Path, string] => [[field, at], id]),
  );
  return call ? [...listed, [["call", "tool"], call.tool]] : listed;
}

function guessTool({ tools, toolsByName }: Mirror, written: string): string | undefined {
  const meant =
    toolsByName.get(written)?.id ?? [...tools.keys()].find((id) => id.endsWith(`.${written}`));
  return meant ? `Did you mean "${meant}"?` : didYouMean(written, tools.keys());
}

/** Finds what a case names that the catalog lacks. A misspelt `forbidden` id could never fail. */
export function unknownNamesFinder(mirror: Mirror): (one: EvalCase) => Problem[] {
  const guesses = new Map<string, string | undefined>();
  function unknownTool(id: string): string {
    if (!guesses.has(id) && guesses.size < MAX_GUESSES) guesses.set(id, guessTool(mirror, id));
    const advice = guesses.get(id) ?? "Check the id, and that its source has been synced.";
    return `There is no tool "${id}". ${advice}`;
  }
  return (one) => {
    const problems = toolsNamedIn(one)
      .filter(([, id]) => !mirror.tools.has(id))
      .map(([path, id]): Problem => ({ path, message: unknownTool(id) }));
    for (const [at, { id, version }] of candidatesOf(one).entries()) {
      const latest = mirror.tools.get(id)?.versions.at(-1)?.number;
      if (!version || latest === undefined || version <= latest) continue;
      const message = `${id} has no version ${version}; its latest is ${latest}.`;
      problems.push({ path: ["candidates", at], message });
    }
    if (one.agent !== undefined && !mirror.agents.has(one.agent)) {
      const advice = didYouMean(one.agent, mirror.agents.keys()) ?? "Create it first.";
      problems.push({ path: ["agent"], message: `There is no agent "${one.agent}". ${advice}` });
    }
    return problems;
  };
}
