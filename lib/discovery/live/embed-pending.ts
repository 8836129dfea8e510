import { readEmbeddings, storeEmbeddings } from "@/lib/catalog/embeddings";
import type { Platform } from "@/lib/platform/platform";
import { inBatches, inSlices } from "@/lib/platform/slices";
import { embedTexts } from "../embedding/embed-texts";
import { type Passages, textsOf, textsOfAll } from "../ranking/document";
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
      live,
      batch.map(([, passages]) => passages),
    );
    if (!stored) return;
    await inSlices(batch, ([entry, passages]) => {
      if (live.unread.delete(entry)) takeStored(live, entry, passages, stored);
    });
  }
}

/** The vectors that any node has stored, and the rest made and stored here. */
async function lastingVectors(
  ctx: Platform,
  { model }: LiveIndex,
  texts: string[],
): Promise<Map<string, Vector> | undefined> {
  if (model.state.status !== "ready") return undefined;
  const { key } = model.state;
  const stored = await readEmbeddings(ctx, key, texts);
  const missing = texts.filter((text) => !stored.has(text));
  const made = await embedTexts(model, missing, "background");
  if (!made) return undefined;
  await storeEmbeddings(ctx, key, made);
  return new Map([...stored, ...made]);
}

/** Stores the vectors of texts that may soon be on cards. Callers take turns, so none is made twice. */
export async function embedAhead(ctx: Platform, live: LiveIndex, texts: string[]): Promise<void> {
  for (const batch of inBatches(texts, EMBEDDED_AT_ONCE)) {
    const turn = live.embeddingAhead.then(() => lastingVectors(ctx, live, batch));
    live.embeddingAhead = turn.catch(() => undefined);
    if (!(await turn)) return;
  }
}

/** Gives each pending entry its vectors. */
export async function embedPending(ctx: Platform, live: LiveIndex): Promise<void> {
  await live.loadVectors();
  while (live.pending.size > 0 && live.model.state.status === "ready") {
    const batch = firstOf(live.pending, EMBEDDED_AT_ONCE);
    const texts = textsOfAll(batch.map(([, passages]) => passages));
    const vectors = await lastingVectors(ctx, live, texts);
    if (!vectors) return;
    for (const [entry, passages] of batch) {
      // An entry that was replaced meanwhile is no longer pending, and its slot is another's.
      if (live.pending.delete(entry)) setMeaning(live.index, entry.tool, passages, vectors);
    }
  }
}
