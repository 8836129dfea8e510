import type { EvalCase } from "./case";

export interface CaseScore {
  /** No unauthorized candidate, no hard negative first, and `found` or `abstained` is not false. */
  passed: boolean;
  /** Whether an acceptable tool came back. Unset, like the next two, if the case names none. */
  found?: boolean;
  precision?: number;
  ndcg?: number;
  /** Of the first acceptable tool, from 1. */
  rank?: number;
  /** For a case that expects no tool, whether none came back. */
  abstained?: boolean;
  /** The `avoid` tool that ranked first. */
  hardNegative?: string;
  unauthorized: string[];
}

type Expectations = Pick<EvalCase, "acceptable" | "avoid" | "forbidden" | "noTool">;

function gainOf(positions: number[]): number {
  return positions.reduce((sum, at) => sum + 1 / Math.log2(at + 2), 0);
}

function relevanceOf(acceptable: Set<string>, ranked: string[], limit: number): Partial<CaseScore> {
  if (acceptable.size === 0) return {};
  const hits = ranked.flatMap((id, at) => (acceptable.has(id) ? [at] : []));
  const ideal = Array.from({ length: Math.min(acceptable.size, limit) }, (_, at) => at);
  return {
    found: hits.length > 0,
    rank: hits[0] === undefined ? undefined : hits[0] + 1,
    precision: hits.length / Math.max(ranked.length, 1),
    ndcg: Math.min(gainOf(hits) / gainOf(ideal), 1),
  };
}

/** An agent's direct tools are left out of a search, but its model is given them all the same. */
export function offered(expected: Expectations, found: string[], direct: string[]): string[] {
  const among = (ids: string[] = []): string[] => direct.filter((id) => ids.includes(id));
  return [...among(expected.acceptable), ...found, ...among(expected.forbidden)];
}

/** Scores the tool ids that a search for at most `limit` returned, best first. */
export function scoreCase(expected: Expectations, ranked: string[], limit = 5): CaseScore {
  const relevance = relevanceOf(new Set(expected.acceptable), ranked, limit);
  const abstained = expected.noTool ? ranked.length === 0 : undefined;
  const hardNegative = expected.avoid?.find((id) => id === ranked[0]);
  const unauthorized = ranked.filter((id) => expected.forbidden?.includes(id));
  const passed =
    relevance.found !== false && abstained !== false && !hardNegative && unauthorized.length === 0;
  return { passed, ...relevance, abstained, hardNegative, unauthorized };
}
