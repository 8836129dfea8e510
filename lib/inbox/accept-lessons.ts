import { type Card, MOST_LINES } from "@/lib/catalog/card";
import { editTools } from "@/lib/catalog/update-tool";
import { type ActorContext, audit, changeCatalog } from "@/lib/platform/change";
import { Failure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { plainForm } from "@/lib/platform/text";
import { closeItems, dismissedUntil, wordingHashesOf } from "./decisions";
import type { Acceptance, Accepted, Lesson } from "./inbox";
import { missedId, phraseId } from "./wording";

const FIELDS = ["phrases", "notFor", "useInstead"] as const;

async function readCards(ctx: Platform, lessons: Lesson[]): Promise<Map<string, Card>> {
  const ids = lessons.flatMap(({ toolId, useInstead = [] }) => [toolId, ...useInstead]);
  const select = { id: true, card: true };
  const tools = await ctx.db.tool.findMany({ where: { id: { in: ids } }, select });
  const cards = new Map(tools.map(({ id, card }) => [id, (card ?? {}) as Card]));
  const unknown = ids.find((id) => !cards.has(id));
  if (unknown) throw new Failure("not_found", `There is no tool ${unknown}. Nothing was saved.`);
  return cards;
}

/** Adds the lines that the card lacks, and says how many those were. */
function addLines(card: Card, lesson: Lesson, field: (typeof FIELDS)[number]): number {
  const keyOf = field === "useInstead" ? String : plainForm;
  const lines = card[field] ?? [];
  const had = new Set(lines.map(keyOf));
  const fresh = (lesson[field] ?? []).filter(
    (line) => !had.has(keyOf(line)) && had.add(keyOf(line)),
  );
  if (fresh.length === 0) return 0;
  if (lines.length + fresh.length > MOST_LINES) {
    const message = `The card of ${lesson.toolId} can hold ${MOST_LINES} lines under ${field}. Remove some from it, or accept fewer. Nothing was saved.`;
    throw new Failure("invalid_request", message);
  }
  card[field] = [...lines, ...fresh];
  return fresh.length;
}

async function taughtCards(ctx: Platform, lessons: Lesson[]): Promise<Accepted> {
  const cards = await readCards(ctx, lessons);
  const taught: Accepted = { added: 0, tools: {} };
  for (const lesson of lessons) {
    const card = cards.get(lesson.toolId) ?? {};
    for (const field of FIELDS) taught.added += addLines(card, lesson, field);
    taught.tools[lesson.toolId] = { card };
  }
  return taught;
}

/** Adds reviewed lines to cards and closes their items, all or nothing. A card gets one revision. */
export function acceptLessons(ctx: ActorContext, { items, dryRun }: Acceptance): Promise<Accepted> {
  if (dryRun) return taughtCards(ctx, items);
  return changeCatalog(ctx, "brief", async (tx) => {
    const ids = items.map(({ id }) => id);
    const hashes = await wordingHashesOf(tx, ids);
    const taught = await taughtCards(tx, items);
    await editTools(tx, Object.keys(taught.tools), (id) => taught.tools[id] ?? {});

    const phrased = items.flatMap(({ id, toolId, phrases }) => {
      const hash = hashes.get(id);
      return hash && phrases?.length ? [{ hash, toolId }] : [];
    });
    // A wording that misses again comes back, since the phrase has then not mended it. One that
    // the owner edited is not on the card word for word, and must not be proposed again.
    await closeItems(tx, [...ids, ...phrased.map(({ hash }) => missedId(hash))], new Date());
    const proposals = phrased.map(({ hash, toolId }) => phraseId(tx, hash, toolId));
    await closeItems(tx, proposals, dismissedUntil());
    await audit(
      tx,
      ...items.map(({ id, toolId, ...after }) => ({
        action: "inbox.accept",
        subject: toolId,
        after: { item: id, ...after },
      })),
    );
    return taught;
  });
}
