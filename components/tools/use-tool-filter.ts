import { parseAsNativeArrayOf, parseAsString, useQueryStates } from "nuqs";
import type { Facet, ToolFilter } from "@/lib/discovery/operator-search/tool-search";

const list = parseAsNativeArrayOf(parseAsString);
const PARSERS = {
  q: parseAsString.withDefault(""),
  source: list,
  domain: list,
  class: list,
  status: list,
  card: list,
};

export type Chosen = Record<Facet, string[]>;

export interface ToolFilterState {
  text: string;
  chosen: Chosen;
  isNarrowed: boolean;
  narrow: (change: Partial<Chosen & { q: string }>) => void;
  clear: () => void;
}

/** The search, kept in the URL. */
export function useToolFilter(): ToolFilterState {
  const [{ q, ...chosen }, set] = useQueryStates(PARSERS);
  return {
    text: q,
    chosen,
    isNarrowed: q !== "" || Object.values(chosen).some((values) => values.length > 0),
    narrow: (change) => set(change),
    clear: () => set(null),
  };
}

/** The server names any value in the URL that a facet cannot have. */
export function filterOf(q: string, chosen: Chosen): ToolFilter {
  return { q, ...chosen } as ToolFilter;
}
