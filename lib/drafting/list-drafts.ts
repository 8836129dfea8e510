import { isWritten } from "@/lib/catalog/card";
import type { Reaching } from "@/lib/identity/reach";
import { draftingEndpoint } from "@/lib/platform/chat-model";
import { byId, pageOfSorted } from "@/lib/platform/page";
import type { RequestContext } from "@/lib/platform/request";
import { clipped } from "@/lib/platform/text";
import type { DraftPage, DraftQuery, Overview } from "./drafting";
import { pricesOf, viewJob } from "./jobs";
import { newestRevision } from "./keep-lines";
import { toolsOf, withBriefs, workOf } from "./work";

export async function draftingOverview(
  ctx: RequestContext & Reaching,
  sourceName: string,
): Promise<Overview> {
  const all = await toolsOf(ctx, sourceName);
  const active = all.filter(({ activeVersion }) => activeVersion !== null);
  const where = { sourceName };
  // Jobs are read first, so that the counts of one that is done are complete.
  const jobs: Overview["jobs"] = { cards: null, dataset: null };
  const kind = ctx.reach.sources && "cards";
  for (const job of await ctx.db.draftJob.findMany({ where: { ...where, kind } }))
    jobs[job.kind] = await viewJob(ctx, job);
  const drafts = { proposed: 0, accepted: 0, rejected: 0, withdrawn: 0 };
  const counts = await ctx.db.cardDraft.groupBy({ by: "status", where, _count: true });
  for (const { status, _count } of counts) drafts[status] = _count;
  return {
    model: draftingEndpoint(ctx.config)?.model ?? null,
    prices: pricesOf(ctx.config),
    tools: active.length,
    withCard: active.filter(({ ownCard }) => isWritten(ownCard)).length,
    toDraft: (await workOf(ctx, sourceName, { kind: "cards" })).length,
    inSearch: all.filter(({ modelCard }) => modelCard).length,
    drafts,
    jobs,
  };
}

export async function listDrafts(
  ctx: RequestContext,
  sourceName: string,
  query: DraftQuery,
): Promise<DraftPage> {
  const tools = new Map((await toolsOf(ctx, sourceName)).map((tool) => [tool.id, tool]));
  const upTo = await newestRevision(ctx, sourceName);
  const drafts = await ctx.db.cardDraft.findMany({
    where: { sourceName, status: query.status },
    omit: { sourceName: true },
  });
  const wanted = query.q?.toLowerCase() ?? "";
  const rows = drafts.flatMap((draft) => {
    const tool = tools.get(draft.toolId);
    const matches = [draft.toolId, ...draft.phrases].some((text) =>
      text.toLowerCase().includes(wanted),
    );
    return tool && matches ? [{ id: tool.id, tool, draft }] : [];
  });
  const page = pageOfSorted(rows.sort(byId), query);
  const briefed = await withBriefs(
    ctx,
    page.items.map(({ tool }) => tool),
  );
  const items = page.items.map(({ tool, draft: { basis, draftedAt, ...draft } }) => {
    const brief = briefed.find((one) => one.tool === tool)?.brief;
    return {
      ...draft,
      draftedAt: draftedAt.toISOString(),
      description: clipped(brief?.description ?? ""),
      outdated: brief?.basis !== basis,
      hasCard: isWritten(tool.ownCard),
      inSearch: tool.modelCard?.phrases ?? [],
    };
  });
  return { ...page, items, upTo };
}
