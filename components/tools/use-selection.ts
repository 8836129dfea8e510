import type { Body } from "@/components/api/routes";
import { useKept } from "@/components/drafts/use-kept";
import type { IndexState, ToolFilter } from "@/lib/discovery/operator-search/tool-search";

export type Target = Pick<Body<"PATCH /api/v1/tools">, "ids" | "matching">;

interface Ticks {
  /** The search that they were made in. Another starts with nothing selected. */
  search: string;
  /** Every match, on every page, and then `ids` are those left out. */
  all: boolean;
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
  const { all, ids }: Ticks = kept?.search === search ? kept : { search, all: false, ids: [] };
  const count = all ? total - ids.length : ids.length;
  return {
    count,
    onPage: (shown) => ({
      keys: shown.filter((id) => ids.includes(id) !== all),
      onChange(keys) {
        const elsewhere = ids.filter((id) => !shown.includes(id));
        const next = [...elsewhere, ...shown.filter((id) => keys.includes(id) !== all)];
        const isEmpty = next.length === (all ? total : 0);
        keep(isEmpty ? undefined : { search, all, ids: next });
      },
    }),
    selectAll: () => keep({ search, all: true, ids: [] }),
    clear: () => keep(undefined),
    target: (index) => (all ? { matching: { ...filter, except: ids, count, index } } : { ids }),
  };
}
