import { isDeepStrictEqual } from "node:util";
import { type Mirror, type VersionRecord, versionsIn } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import type { Platform } from "@/lib/platform/platform";
import { addTool, removeTool } from "../ranking/tool-index";
import { takeStored } from "./embed-pending";
import type { LiveIndex } from "./live-index";
import { inTurns, readDocuments, readVectors } from "./read-documents";

const BATCH = 200;

function isStale(live: LiveIndex, version: VersionRecord): boolean {
  const entry = live.entries.get(version);
  const { card } = version.tool;
  return !entry || (entry.card !== card && !isDeepStrictEqual(entry.card, card));
}

export function dropVersion(live: LiveIndex, version: VersionRecord): void {
  const entry = live.entries.get(version);
  if (!entry) return;
  removeTool(live.index, entry.tool);
  live.pending.delete(entry);
  live.unread.delete(entry);
  live.entries.delete(version);
  live.members.clear();
}

async function indexBatch(ctx: Platform, live: LiveIndex, batch: VersionRecord[]): Promise<void> {
  const stale = batch.filter((version) => isStale(live, version));
  if (stale.length === 0 || live.isClosed) return;
  const documents = await readDocuments(ctx, stale, ({ tool }) => tool.card);
  const passages = documents.map(({ reading }) => reading.passages);
  const stored = await readVectors(ctx, live.model, passages);
  await inTurns(documents, ({ version, card, reading }) => {
    dropVersion(live, version);
    const entry = { version, card, tool: addTool(live.index, reading) };
    live.entries.set(version, entry);
    if (live.members.size > 0) live.members.clear();
    if (stored) takeStored(live, entry, reading.passages, stored);
    else if (live.model.name !== null) live.unread.set(entry, reading.passages);
  });
  live.embedInBackground();
}

/**
 * Makes these versions searchable by their words, with today's cards, and by the vectors that are
 * stored. Making the others is left to the background. Callers take turns by the batch, so a small
 * snapshot never waits for a large one to be read.
 */
export async function indexVersions(
  ctx: Platform,
  live: LiveIndex,
  mirror: Mirror,
  slots: SlotSet,
): Promise<void> {
  const { toolsEpoch } = mirror;
  const { indexedAt } = live;
  if (indexedAt.get(slots) !== toolsEpoch) {
    const stale = versionsIn(mirror, slots).filter((version) => isStale(live, version));
    for (let at = 0; at < stale.length; at += BATCH) {
      const turn = live.indexing.then(() => indexBatch(ctx, live, stale.slice(at, at + BATCH)));
      live.indexing = turn.catch(() => undefined);
      await turn;
    }
    indexedAt.set(slots, toolsEpoch);
  }
  if (live.unread.size > 0) await live.loadVectors();
}
