import { isWritten } from "@/lib/catalog/card";
import { shownVersionOf, type ToolRecord } from "@/lib/catalog/mirror";
import { TOOL_STATUSES, type ToolStatus, toolStatuses } from "@/lib/catalog/tool-status";
import { FACETS, type Facet, type ToolFilter } from "./tool-search";

export interface Matches {
  /** The part that was asked for, best first. */
  tools: ToolRecord[];
  total: number;
  counts: Record<Facet, Map<string, number>>;
}

export interface Slice {
  offset: number;
  limit: number;
}

export function byFacet<Value>(make: (facet: Facet) => Value): Record<Facet, Value> {
  return Object.fromEntries(FACETS.map((facet) => [facet, make(facet)])) as Record<Facet, Value>;
}

export function statusesOf(tool: ToolRecord): ToolStatus[] {
  return toolStatuses(tool, {
    shown: shownVersionOf(tool)?.status ?? "revoked",
    hasPending: tool.versions.some(({ status }) => status === "pending"),
  });
}

export const VALUES_OF: Record<Facet, (tool: ToolRecord) => string[]> = {
  source: (tool) => [tool.source.name],
  domain: ({ card }) => (card?.domain ? [card.domain] : []),
  class: (tool) => [shownVersionOf(tool)?.sideEffect ?? "unknown"],
  status: statusesOf,
  card: ({ ownCard, modelCard }) => [
    isWritten(ownCard) ? "written" : modelCard ? "drafted" : "missing",
  ],
};

/** The facets that narrow a search, each with the values that pass. */
export function narrowingOf(filter: ToolFilter): [Facet, string[]][] {
  const listed = TOOL_STATUSES.filter((status) => status !== "removed");
  return FACETS.flatMap((facet): [Facet, string[]][] => {
    const values = filter[facet] ?? [];
    if (values.length > 0) return [[facet, values]];
    return facet === "status" ? [[facet, listed]] : [];
  });
}
