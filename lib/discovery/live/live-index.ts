import type { Card } from "@/lib/catalog/card";
import type { VersionRecord } from "@/lib/catalog/mirror";
import type { SlotSet } from "@/lib/catalog/slot-set";
import { boundedCache, type Cache, WHILE_IN_USE } from "@/lib/platform/cache";
import { coalesce } from "@/lib/platform/coalesce";
import { loggable } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { type Model, openModel } from "../embedding/model";
import type { Passages } from "../ranking/document";
import type { Members } from "../ranking/members";
import { createToolIndex, type IndexedTool, type ToolIndex } from "../ranking/tool-index";
import { discoveryState } from "../state";
import { embedPending, loadVectors } from "./embed-pending";

/** A version as it is indexed now. */
export interface Entry {
  version: VersionRecord;
  card: Card | null;
  tool: IndexedTool;
}

/** This node's one search index, derived from Postgres and shared by every snapshot. */
export interface LiveIndex {
  index: ToolIndex;
  model: Model;
  entries: Map<VersionRecord, Entry>;
  /** Tools with unsaved cards, for as long as a replay or a preview lasts. */
  drafted: Set<IndexedTool>;
  /** Entries that were indexed while the model was not ready, whose vectors may be stored. */
  unread: Map<Entry, Passages>;
  /** Entries with a passage that has no vector yet. */
  pending: Map<Entry, Passages>;
  /** The `toolsEpoch` at which each set was last known to be indexed in full. */
  indexedAt: WeakMap<SlotSet, number>;
  /** Cleared whenever an entry changes. */
  members: Cache<SlotSet, Members>;
  /** The end of the queue in which callers take turns at indexing. */
  indexing: Promise<unknown>;
  /** The same, for texts that are on no card yet. */
  embeddingAhead: Promise<unknown>;
  isClosed: boolean;
  /** Resolves when nothing is unread or the model is out of use. It asks nothing of the model. */
  loadVectors(): Promise<void>;
  /** Resolves when nothing is unread or pending, or the model is out of use. */
  embedPending(): Promise<void>;
  embedInBackground(): void;
}

const CACHED_MEMBER_BYTES = 64_000_000;

function openLiveIndex(ctx: Platform): LiveIndex {
  const model = openModel(ctx, () => live.embedInBackground());
  const live: LiveIndex = {
    index: createToolIndex(),
    model,
    entries: new Map(),
    drafted: new Set(),
    unread: new Map(),
    pending: new Map(),
    indexedAt: new WeakMap(),
    members: boundedCache("search_members", {
      ...WHILE_IN_USE,
      max: 2000,
      maxSize: CACHED_MEMBER_BYTES,
      sizeCalculation: ({ slots, mask }) => 1 + slots.byteLength + mask.byteLength,
    }),
    indexing: Promise.resolve(),
    embeddingAhead: Promise.resolve(),
    isClosed: false,
    loadVectors: coalesce(() => loadVectors(ctx, live)),
    embedPending: coalesce(() => embedPending(ctx, live)),
    embedInBackground() {
      live.embedPending().catch((error: unknown) => {
        ctx.log.warn(loggable(error), "embeddings could not be read or stored");
      });
    },
  };
  ctx.onClose(async () => {
    live.isClosed = true;
    await model.close();
    await Promise.allSettled([live.indexing, live.embedPending()]);
  });
  return live;
}

export function liveIndex(ctx: Platform): LiveIndex {
  const state = discoveryState(ctx);
  state.live ??= openLiveIndex(ctx);
  return state.live;
}
