import { useApiQuery } from "@/components/api/hooks";
import type { Body, Item } from "@/components/api/routes";
import type { Loadable } from "@/components/ui/states";
import type { Overview } from "@/lib/drafting/drafting";

export type CardDraft = Item<"GET /api/v1/sources/{name}/drafts">;
export type Task = NonNullable<Body<"POST /api/v1/sources/{name}/drafting/start">["task"]>;

export interface DraftingProps {
  source: string;
  overview: Overview;
}

function isBusy(overview: Overview | undefined): boolean {
  return Object.values(overview?.jobs ?? {}).some((job) => job?.status === "running");
}

export function useDrafting(name: string): Loadable<Overview> {
  return useApiQuery(
    "GET /api/v1/sources/{name}/drafting",
    { params: { name } },
    { refetchInterval: ({ state }) => (isBusy(state.data) ? 1000 : 5000) },
  );
}
