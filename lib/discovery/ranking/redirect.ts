import { byId } from "@/lib/platform/page";
import type { Match } from "./match";
import { NOT_FOR_WEIGHT, sharedTerms } from "./measures/card";
import type { Members } from "./members";
import { type Scored, sumOf } from "./scores";
import type { IndexedTool } from "./tool-index";

/** How far behind a tool its `useInstead` comes when no `notFor` line matches. */
const BEHIND = 0.6;
/** And how far ahead of where that tool would have been, when one matches in full. */
const AHEAD = 0.6;
/** Of several tools that one card points to, each keeps this share of its lag behind the best. */
const LAG_KEPT = 0.3;

function withRedirects(members: Members): IndexedTool[] {
  members.redirecting ??= Array.from(members.slots)
    .flatMap((slot) => {
      const tool = members.index.tools[slot];
      return tool?.card?.useInstead.length && tool.card.notFor.length ? [tool] : [];
    })
    .sort(byId);
  return members.redirecting;
}

/** Tools with a `notFor` line that the ask says, which may point to a tool that nothing else finds. */
export function redirectingTools({ members, ask }: Match, count: number): IndexedTool[] {
  return withRedirects(members)
    .filter((tool) =>
      tool.card?.notFor.some((line) => sharedTerms(ask, line).length > line.terms.length / 2),
    )
    .slice(0, count);
}

/** Raises each tool that another's card points to, to about where that other tool would have been. */
export function redirect(scored: Scored[]): Scored[] {
  if (!scored.some(({ profile }) => profile.tool.card?.useInstead.length)) return scored;
  const floors = new Map<string, number>();
  const best = Math.max(...scored.map(({ signals }) => sumOf(signals)));
  // What speaks against a tool itself still counts after the lift.
  const merits = new Map(
    scored.map(({ profile, signals }) => [
      profile.tool.id,
      sumOf({ ...signals, notFor: 0, state: 0 }),
    ]),
  );
  for (const { profile, signals } of scored) {
    const { id: own, card } = profile.tool;
    if (!card?.useInstead.length) continue;
    const repulsion = -(signals.notFor ?? 0) / NOT_FOR_WEIGHT;
    const unrepelled = sumOf({ ...signals, notFor: 0 });
    const floor =
      (1 - repulsion) * (unrepelled - BEHIND) + repulsion * (Math.max(best, unrepelled) + AHEAD);
    const targets = card.useInstead.filter((id) => id !== own && merits.has(id));
    const highest = Math.max(...targets.map((id) => merits.get(id) ?? 0));
    for (const id of targets) {
      const lagging = floor - LAG_KEPT * (highest - (merits.get(id) ?? 0));
      floors.set(id, Math.max(floors.get(id) ?? lagging, lagging));
    }
  }
  return scored.map(({ profile, signals }) => {
    const floor = floors.get(profile.tool.id);
    if (floor === undefined) return { profile, signals };
    const merit = merits.get(profile.tool.id) ?? 0;
    return { profile, signals: { ...signals, useInstead: Math.max(0, floor - merit) } };
  });
}
