import { useApiQuery } from "@/components/api/hooks";
import type { Reply } from "@/components/api/routes";
import { formatCount } from "@/components/ui/format";

export type Tool = Reply<"GET /api/v1/tools/{id}">;

/** So that a sync, a sunset or someone else's save shows on a page that stays open. */
export const LOOK_AGAIN_MS = 5000;

export function shownVersionOf(tool: Tool): number {
  return tool.activeVersion ?? tool.latestVersion;
}

/** "1 live run holds it", "No live run holds it". */
export function heldBy(liveRuns: number, what = "it"): string {
  if (liveRuns === 0) return `No live run holds ${what}`;
  return `${formatCount(liveRuns, "live run holds", "live runs hold")} ${what}`;
}

/** The same sentence for all of a tool's versions that still run, once they are counted. */
export function useHeldBy({ id }: Tool): string {
  const { data } = useApiQuery("GET /api/v1/tools/{id}/versions", { params: { id } });
  const liveRuns = data?.items.reduce((sum, version) => sum + version.liveRuns, 0);
  return liveRuns === undefined ? "" : `${heldBy(liveRuns, "this tool")}.`;
}
