import type { Body } from "@/components/api/routes";
import { useKept } from "@/components/drafts/use-kept";
import type { IndexState, ToolFilter } from "@/lib/discovery/operator-search/tool-search";

export type Target = Pick<Body<"PATCH /api/v1/tools">, "ids" | "matching">;

interface Ticks {
  /** The search that they were made in. Another starts with nothing selected. */
  search: string;
  /** Set if every match is selected: how many there were then. `ids` are then those left out. */
  matches?: number;
  ids: string[];
}

export interface Selection {
  count: number;
  /** For a table that shows these ids. It leaves the ticks of other pages as they are. */
  onPage: (shown: string[]) => { keys: string[]; onChange: (keys: string[]) => void };
  selectAll: () => void;
  clear: () => void;
  target: (index: IndexState) => Target;
}

/** The ticked tools of a search with `total` matches. Hundreds of ids would not fit in the URL. */
export function useSelection(filter: ToolFilter, total: number): Selection {
  const search = JSON.stringify(filter);
  const [kept, keep] = useKept<Ticks>("tools:selection");
  const { matches, ids }: Ticks = kept?.search === search ? kept : { search, ids: [] };
  const all = matches !== undefined;
  const count = all ? matches - ids.length : ids.length;
  return {
    count,
    onPage: (shown) => ({
      keys: shown.filter((id) => ids.includes(id) !== all),
      onChange(keys) {
        const elsewhere = ids.filter((id) => !shown.includes(id));
        const next = [...elsewhere, ...shown.filter((id) => keys.includes(id) !== all)];
        keep(next.length === (matches ?? 0) ? undefined : { search, matches, ids: next });
      },
    }),
    selectAll: () => keep({ search, matches: total, ids: [] }),
    clear: () => keep(undefined),
    target: (index) => (all ? { matching: { ...filter, except: ids, count, index } } : { ids }),
  };
}
