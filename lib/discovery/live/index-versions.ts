import { isDeepStrictEqual } from "node:util";
import { type Mirror, type VersionRecord, versionsIn } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import type { Platform } from "@/lib/platform/platform";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { addTool, removeTool } from "../ranking/tool-index";
import { takeStored } from "./embed-pending";
import type { LiveIndex } from "./live-index";
import { readDocuments, readVectors } from "./read-documents";

const BATCH = 400;
/** A few batches at once, so that Postgres reads one while this node indexes another. */
const TURN = 3 * BATCH;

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
  const stored = await readVectors(ctx, live, passages);
  await inSlices(documents, ({ version, card, reading }) => {
    dropVersion(live, version);
    const entry = { version, card, tool: addTool(live.index, reading) };
    live.entries.set(version, entry);
    if (live.members.size > 0) live.members.clear();
    if (stored) takeStored(live, entry, reading.passages, stored);
    else if (live.model.name !== null) live.unread.set(entry, reading.passages);
  });
  live.embedInBackground();
}

async function indexTurn(ctx: Platform, live: LiveIndex, versions: VersionRecord[]): Promise<void> {
  const batches = Array.from(inBatches(versions, BATCH), (batch) => indexBatch(ctx, live, batch));
  // A batch that outlived its turn could put an older card over the next turn's.
  await Promise.allSettled(batches);
  await Promise.all(batches);
}

/**
 * Makes these versions searchable by their words, with today's cards, and by the vectors that are
 * stored. Making the others is left to the background. Callers take turns, so a small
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
    for (const some of inBatches(stale, TURN)) {
      const turn = live.indexing.then(() => indexTurn(ctx, live, some));
      live.indexing = turn.catch(() => undefined);
      await turn;
    }
    indexedAt.set(slots, toolsEpoch);
  }
  if (live.unread.size > 0) await live.loadVectors();
}
