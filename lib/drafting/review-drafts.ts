import { type Card, MOST_LINES, type ModelCard, searchedCard } from "@/lib/catalog/card";
import { lockTools } from "@/lib/catalog/staged-tools";
import { editTools } from "@/lib/catalog/update-tool";
import { embedAhead } from "@/lib/discovery/live/embed-pending";
import { liveIndex } from "@/lib/discovery/live/live-index";
import {
  type ActorContext,
  audit,
  type CatalogChange,
  type Change,
  changeCatalog,
  paceFor,
} from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { RequestContext } from "@/lib/platform/request";
import { inBatches } from "@/lib/platform/slices";
import type { Replay } from "@/lib/replay/replay";
import { replayDraft } from "@/lib/replay/replay-draft";
import type { Decided, DraftStatus, Selection } from "./drafting";
import { changeDrafts, newestRevision } from "./keep-lines";
import { toolsOf } from "./work";

type Context = RequestContext & ActorContext;

interface Chosen {
  toolId: string;
  status: DraftStatus;
  model: string;
  /** The model's lines that the reviewer has kept, and those that the reviewer wrote. */
  phrases: string[];
  own: string[];
  /** Whether any of the model's lines was struck out. */
  isCut: boolean;
}

const BATCH = 500;

/** The drafts that are still as the reviewer saw them. */
async function choose(
  ctx: Platform,
  sourceName: string,
  { items, upTo, status }: Selection,
): Promise<{ chosen: Chosen[]; skipped: Decided["skipped"] }> {
  const drafts = await ctx.db.cardDraft.findMany({
    where: { sourceName, ...(!items && { status }) },
  });
  const byTool = new Map(drafts.map((draft) => [draft.toolId, draft]));
  const asked = new Map(items?.map((item) => [item.toolId, item]));
  const chosen: Chosen[] = [];
  const skipped: Decided["skipped"] = [];
  for (const toolId of (items ? asked : byTool).keys()) {
    const [draft, item] = [byTool.get(toolId), asked.get(toolId)];
    if (!draft) {
      skipped.push({ toolId, reason: `It has no draft in ${sourceName}.` });
    } else if (item ? draft.revision !== item.revision : draft.revision > (upTo ?? 0)) {
      skipped.push({ toolId, reason: "Its draft has changed since it was reviewed." });
    } else {
      const lines = [...new Set(item?.phrases ?? draft.phrases)];
      const phrases = lines.filter((line) => draft.phrases.includes(line));
      const own = lines.filter((line) => !phrases.includes(line));
      chosen.push({ ...draft, phrases, own, isCut: phrases.length < draft.phrases.length });
    }
  }
  return { chosen, skipped };
}

function withOwnLines(card: Card | null, { toolId, own }: Chosen): Card | null {
  if (own.length === 0) return card;
  const phrases = [...new Set([...(card?.phrases ?? []), ...own])];
  if (phrases.length <= MOST_LINES) return { ...card, phrases };
  const message = `The card of ${toolId} can hold ${MOST_LINES} phrases. Nothing was saved.`;
  throw new Failure("invalid_request", message);
}

/** So that neither a replay nor the first search after an acceptance goes by their words alone. */
function embedChosen(ctx: Platform, chosen: Chosen[]): Promise<void> {
  return embedAhead(
    ctx,
    liveIndex(ctx),
    chosen.flatMap(({ phrases }) => phrases),
  );
}

/** A job, which does that while the owner reads. */
export async function embedDrafts(ctx: Platform, { source }: { source: string }): Promise<void> {
  const all = { status: "proposed", upTo: Number.POSITIVE_INFINITY } as const;
  await embedChosen(ctx, (await choose(ctx, source, all)).chosen);
}

export async function replayDrafts(
  ctx: RequestContext,
  source: string,
  selection: Selection,
): Promise<Replay> {
  const owners = new Map((await toolsOf(ctx, source)).map(({ id, ownCard }) => [id, ownCard]));
  const { chosen } = await choose(ctx, source, selection);
  await embedChosen(ctx, chosen);
  const cards = chosen.map((one) => {
    const own = withOwnLines(owners.get(one.toolId) ?? null, one);
    return [one.toolId, searchedCard(own, one.phrases.length > 0 ? one.phrases : undefined)];
  });
  return replayDraft(ctx, {}, Object.fromEntries(cards));
}

async function setModelCards(
  tx: CatalogChange,
  cards: { id: string; card: ModelCard | null }[],
): Promise<void> {
  for (const batch of inBatches(cards, BATCH)) {
    const ids = batch.map(({ id }) => id);
    await lockTools(tx, ids);
    await tx.db.$executeRaw`
      UPDATE tools t SET model_card = given.card, epoch = ${tx.changeEpoch}
      FROM jsonb_to_recordset(${JSON.stringify(batch)}::jsonb) AS given (id text, card jsonb)
      WHERE t.id = given.id AND t.id = ANY(${ids}) AND model_card IS DISTINCT FROM given.card`;
  }
}

async function setStatus(
  tx: Change,
  toolIds: string[],
  status: DraftStatus,
  from?: DraftStatus,
): Promise<void> {
  for (const batch of inBatches(toolIds, BATCH)) {
    await tx.db.cardDraft.updateMany({
      where: { toolId: { in: batch }, status: from },
      data: { status },
    });
  }
}

async function record(
  tx: Change,
  action: string,
  source: string,
  toolIds: string[],
): Promise<number> {
  if (toolIds.length > 0) await audit(tx, { action, subject: source, after: { toolIds } });
  return toolIds.length;
}

async function keepEdit(tx: CatalogChange, source: string, one: Chosen): Promise<void> {
  const { toolId, phrases, own, isCut } = one;
  if (own.length > 0)
    await editTools(tx, [toolId], (_, { card }) => ({ card: withOwnLines(card, one) }));
  if (!isCut) return;
  // A line that was struck out must not come back when a withdrawal is undone. Nor may it pass for
  // the words of a second reviewer who still sees it, hence the revision.
  await tx.db.cardDraft.update({
    where: { toolId },
    data:
      phrases.length > 0
        ? { phrases, revision: (await newestRevision(tx, source)) + 1 }
        : { status: "rejected" },
  });
}

export async function acceptDrafts(
  ctx: Context,
  source: string,
  selection: Selection,
): Promise<Decided> {
  await toolsOf(ctx, source);
  const foreseen = (await choose(ctx, source, selection)).chosen;
  await embedChosen(ctx, foreseen);
  return changeCatalog(ctx, paceFor(foreseen.length), (tx) =>
    changeDrafts(tx, source, async () => {
      const { chosen: all, skipped } = await choose(tx, source, selection);
      const chosen = all.filter(
        ({ status, isCut, own }) => status !== "accepted" || isCut || own.length > 0,
      );
      await setModelCards(
        tx,
        chosen.map(({ toolId: id, phrases, model }) => ({
          id,
          card: phrases.length > 0 ? { phrases, model } : null,
        })),
      );
      const ids = chosen.map(({ toolId }) => toolId);
      await setStatus(tx, ids, "accepted");
      for (const one of chosen) await keepEdit(tx, source, one);
      return { changed: await record(tx, "drafts.accept", source, ids), skipped };
    }),
  );
}

export async function rejectDrafts(
  ctx: Context,
  source: string,
  selection: Selection,
): Promise<Decided> {
  await toolsOf(ctx, source);
  return changeDrafts(ctx, source, async (tx) => {
    const { chosen, skipped } = await choose(tx, source, selection);
    const ids: string[] = [];
    for (const { toolId, status } of chosen) {
      if (status === "accepted") skipped.push({ toolId, reason: "It is in search. Withdraw it." });
      else if (status !== "rejected") ids.push(toolId);
    }
    await setStatus(tx, ids, "rejected");
    return { changed: await record(tx, "drafts.reject", source, ids), skipped };
  });
}

/** The drafts are kept, so they can be accepted again and are not paid for again. */
export async function withdrawDrafts(
  ctx: Context,
  source: string,
  toolIds: string[] | undefined,
): Promise<Decided> {
  const inSearch = (await toolsOf(ctx, source)).filter(({ modelCard }) => modelCard);
  return changeCatalog(ctx, paceFor((toolIds ?? inSearch).length), (tx) =>
    changeDrafts(tx, source, async () => {
      const rows = await tx.db.$queryRaw<{ id: string }[]>`
        SELECT id FROM tools WHERE source_name = ${source} AND model_card IS NOT NULL ORDER BY id`;
      const asked = new Set(toolIds);
      const ids = rows.map(({ id }) => id).filter((id) => !toolIds || asked.delete(id));
      await setModelCards(
        tx,
        ids.map((id) => ({ id, card: null })),
      );
      await setStatus(tx, ids, "withdrawn", "accepted");
      const reason = `It has no model-written phrases in ${source}.`;
      const skipped = [...asked].map((toolId) => ({ toolId, reason }));
      return { changed: await record(tx, "drafts.withdraw", source, ids), skipped };
    }),
  );
}
