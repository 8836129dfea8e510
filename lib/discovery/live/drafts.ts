import type { Card } from "@/lib/catalog/card";
import { activeVersionOf, currentMirror, type VersionRecord } from "@/lib/catalog/mirror";
import type { RequestContext } from "@/lib/platform/request";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { embedPassingTexts } from "../embedding/embed-texts";
import { textsOfAll } from "../ranking/document";
import { type Members, membersOf } from "../ranking/members";
import { addTool, type IndexedTool, removeTool, setMeaning } from "../ranking/tool-index";
import type { Vector } from "../ranking/vector";
import { type LiveIndex, liveIndex } from "./live-index";
import { readDocuments, readVectors } from "./read-documents";

/** Unsaved cards by tool id; null stands for no card. */
export type DraftCards = Record<string, Card | null>;

/** For each version, its stand-in in the index, which is in no snapshot's membership. */
type StandIns = Map<VersionRecord, IndexedTool>;

/** Indexes the cards when a search first needs them. */
export type Drafts = () => Promise<StandIns>;

const BATCH = 200;

async function indexDrafts(ctx: RequestContext, cards: DraftCards, into: StandIns): Promise<void> {
  const live = liveIndex(ctx);
  const mirror = await currentMirror(ctx);
  const tools = Object.keys(cards).flatMap((id) => mirror.tools.get(id) ?? []);
  const versions = tools.flatMap((tool) => activeVersionOf(tool) ?? []);
  for (const batch of inBatches(versions, BATCH)) {
    const documents = await readDocuments(ctx, batch, ({ tool }) => cards[tool.id] ?? null);
    const passages = documents.map(({ reading }) => reading.passages);
    const stored = (await readVectors(ctx, live, passages)) ?? new Map<string, Vector>();
    const missing = textsOfAll(passages).filter((text) => !stored.has(text));
    const made = await embedPassingTexts(live.model, missing, "background");
    const vectors = new Map([...stored, ...(made ?? [])]);
    await inSlices(documents, ({ version, reading }) => {
      const tool = addTool(live.index, reading);
      setMeaning(live.index, tool, reading.passages, vectors);
      live.drafted.add(tool);
      into.set(version, tool);
    });
  }
}

/** The cards are indexed once, however many searches `use` makes, and leave the index with it. */
export async function withDrafts<Result>(
  ctx: RequestContext,
  cards: DraftCards,
  use: (drafts: Drafts) => Promise<Result>,
): Promise<Result> {
  const standIns: StandIns = new Map();
  let indexed: Promise<StandIns> | undefined;
  try {
    return await use(() => {
      indexed ??= indexDrafts(ctx, cards, standIns).then(() => standIns);
      return indexed;
    });
  } finally {
    const live = liveIndex(ctx);
    await inSlices(standIns.values(), (tool) => {
      removeTool(live.index, tool);
      live.drafted.delete(tool);
    });
  }
}

/** These members, with a stand-in in the place of each that has one. */
export function amongDrafts(live: LiveIndex, members: Members, standIns?: StandIns): Members {
  if (!standIns) return members;
  const replacing = new Map<number | undefined, number>();
  for (const [version, { slot }] of standIns) {
    replacing.set(live.entries.get(version)?.tool.slot, slot);
  }
  return membersOf(
    live.index,
    members.slots.map((slot) => replacing.get(slot) ?? slot),
  );
}
