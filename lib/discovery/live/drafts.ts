import type { Card } from "@/lib/catalog/card";
import type { Mirror } from "@/lib/catalog/mirror";
import { hasSlot, type SlotSet } from "@/lib/catalog/slot-set";
import type { Platform } from "@/lib/platform/platform";
import { embedPassingTexts } from "../embedding/embed-texts";
import { textsOf } from "../ranking/document";
import { type Members, membersOf } from "../ranking/members";
import { addTool, removeTool, setMeaning } from "../ranking/tool-index";
import type { Vector } from "../ranking/vector";
import type { LiveIndex } from "./live-index";
import { type ReadVersion, readDocuments, readVectors } from "./read-documents";

/** Unsaved cards by tool id; null stands for no card. */
export type DraftCards = Record<string, Card | null>;

export interface Drafts {
  documents: ReadVersion[];
  vectors: Map<string, Vector>;
}

export async function readDrafts(
  ctx: Platform,
  live: LiveIndex,
  mirror: Mirror,
  { slots, drafts }: { slots: SlotSet; drafts: DraftCards },
): Promise<Drafts> {
  const versions = Object.keys(drafts)
    .flatMap((id) => mirror.tools.get(id)?.versions ?? [])
    .filter((version) => hasSlot(slots, version.slot));
  const documents = await readDocuments(ctx, versions, ({ tool }) => drafts[tool.id] ?? null);
  const passages = documents.map(({ reading }) => reading.passages);
  const vectors = (await readVectors(ctx, live.model, passages)) ?? new Map<string, Vector>();
  const missing = passages.flatMap(textsOf).filter((text) => !vectors.has(text));
  const made = await embedPassingTexts(live.model, missing, "background");
  return { documents, vectors: new Map([...vectors, ...(made ?? [])]) };
}

/** The drafts are in the index only while `use` runs, and in no membership but the one it gets. */
export function withDrafts<Result>(
  live: LiveIndex,
  members: Members,
  drafts: Drafts | undefined,
  use: (members: Members) => Result,
): Result {
  if (!drafts) return use(members);
  const replacing = new Map<number | undefined, number>();
  const tools = drafts.documents.map(({ version, reading }) => {
    const tool = addTool(live.index, reading);
    setMeaning(live.index, tool, reading.passages, drafts.vectors);
    replacing.set(live.entries.get(version)?.tool.slot, tool.slot);
    return tool;
  });
  try {
    const slots = members.slots.map((slot) => replacing.get(slot) ?? slot);
    return use(membersOf(live.index, slots));
  } finally {
    for (const tool of tools) removeTool(live.index, tool);
  }
}
