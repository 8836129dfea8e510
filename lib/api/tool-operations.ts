import { type ListedVersion, listVersions } from "@/lib/catalog/list-versions";
import { updateTools } from "@/lib/catalog/update-tool";
import { lookAlikes } from "@/lib/discovery/look-alikes";
import { matchingIds } from "@/lib/discovery/operator-search/search-tools";
import type { Page, PageQuery } from "@/lib/platform/page";
import { countLiveRuns } from "@/lib/runs/count-live-runs";
import type { Parsed, Reply } from "./contract";
import type { contracts } from "./contracts";
import type { ApiContext } from "./route";

const LOOK_ALIKES = 6;

export async function updateSelectedTools(
  ctx: ApiContext,
  { ids = [], matching, ...patch }: Parsed<typeof contracts.updateTools, "body">,
): Promise<Reply<typeof contracts.updateTools>> {
  return updateTools(ctx, matching ? await matchingIds(ctx, matching) : ids, patch);
}

export async function listVersionsInUse(
  ctx: ApiContext,
  id: string,
  query: PageQuery,
): Promise<Page<ListedVersion & { liveRuns: number }>> {
  const [page, runs] = await Promise.all([listVersions(ctx, id, query), countLiveRuns(ctx, id)]);
  const items = page.items.map((item) => ({
    ...item,
    liveRuns: item.hasEnded ? 0 : (runs.get(item.version) ?? 0),
  }));
  return { ...page, items };
}

export async function listLookAlikes(
  ctx: ApiContext,
  toolId: string,
): Promise<Reply<typeof contracts.listLookAlikes>> {
  const found = await lookAlikes(ctx, { toolId, limit: LOOK_ALIKES });
  return {
    items: found.map(({ version: { tool, sideEffect }, likeness }) => ({
      id: tool.id,
      sideEffect,
      likeness,
    })),
  };
}
