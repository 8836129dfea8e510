import type { ToolRecord } from "@/lib/catalog/mirror";
import { termsOf } from "@/lib/discovery/ranking/words";
import { nameAtSource } from "./brief";

const MOST = 5;
/** A name that could hold a sentence is shown to no other tool's drafter. */
const JUST_A_NAME = /^[\w./-]{1,60}$/;
/** A word that this many tools share tells nothing, and would make the search quadratic. */
const COMMON = 200;

/** Finds the names that are most like a tool's own, among those of its source. */
export function siblingFinder(tools: ToolRecord[]): (tool: ToolRecord) => string[] {
  const byTerm = new Map<string, string[]>();
  for (const { id, activeVersion } of tools) {
    const name = nameAtSource(id);
    if (activeVersion === null || !JUST_A_NAME.test(name)) continue;
    for (const term of new Set(termsOf(name))) {
      const names = byTerm.get(term) ?? [];
      if (names.push(name) === 1) byTerm.set(term, names);
    }
  }
  return ({ id }) => {
    const own = nameAtSource(id);
    const scores = new Map<string, number>();
    for (const term of new Set(termsOf(own))) {
      const names = byTerm.get(term) ?? [];
      if (names.length > COMMON) continue;
      const rarity = Math.log(tools.length / names.length);
      for (const name of names) scores.set(name, (scores.get(name) ?? 0) + rarity);
    }
    scores.delete(own);
    const ranked = [...scores].sort(([a, x], [b, y]) => y - x || a.length - b.length);
    return ranked.slice(0, MOST).map(([name]) => name);
  };
}
