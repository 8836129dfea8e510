import { readEmbeddings, storeEmbeddings } from "@/lib/catalog/embeddings";
import type { Platform } from "@/lib/platform/platform";
import { inSlices } from "@/lib/platform/slices";
import { embedTexts } from "../embedding/embed-texts";
import { type Passages, textsOf } from "../ranking/document";
import { setMeaning } from "../ranking/tool-index";
import type { Vector } from "../ranking/vector";
import type { Entry, LiveIndex } from "./live-index";
import { readVectors } from "./read-documents";

const EMBEDDED_AT_ONCE = 64;
const LOADED_AT_ONCE = 1000;

function firstOf(entries: Map<Entry, Passages>, count: number): [Entry, Passages][] {
  const batch: [Entry, Passages][] = [];
  for (const item of entries) if (batch.push(item) === count) break;
  return batch;
}

/** Gives an entry the vectors that were stored, and leaves it pending if that is not all. */
export function takeStored(
  live: LiveIndex,
  entry: Entry,
  passages: Passages,
  stored: ReadonlyMap<string, Vector>,
): void {
  setMeaning(live.index, entry.tool, passages, stored);
  if (!textsOf(passages).every((text) => stored.has(text))) live.pending.set(entry, passages);
}

export async function loadVectors(ctx: Platform, live: LiveIndex): Promise<void> {
  while (live.unread.size > 0) {
    const batch = firstOf(live.unread, LOADED_AT_ONCE);
    const stored = await readVectors(
      ctx,
      live.model,
      batch.map(([, passages]) => passages),
    );
    if (!stored) return;
    await inSlices(batch, ([entry, passages]) => {
      if (live.unread.delete(entry)) takeStored(live, entry, passages, stored);
    });
  }
}

/** Gives each pending entry its vectors: those that any node has stored, and the rest made here. */
export async function embedPending(ctx: Platform, live: LiveIndex): Promise<void> {
  await live.loadVectors();
  while (live.pending.size > 0 && live.model.state.status === "ready") {
    const { key } = live.model.state;
    const batch = firstOf(live.pending, EMBEDDED_AT_ONCE);
    const texts = batch.flatMap(([, passages]) => textsOf(passages));
    const stored = await readEmbeddings(ctx, key, texts);
    const missing = texts.filter((text) => !stored.has(text));
    const made = await embedTexts(live.model, missing, "background");
    if (!made) return;
    await storeEmbeddings(ctx, key, made);
    const vectors = new Map([...stored, ...made]);
    for (const [entry, passages] of batch) {
      // An entry that was replaced meanwhile is no longer pending, and its slot is another's.
      if (live.pending.delete(entry)) setMeaning(live.index, entry.tool, passages, vectors);
    }
  }
}
