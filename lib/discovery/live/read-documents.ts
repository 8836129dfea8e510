import type { Card } from "@/lib/catalog/card";
import { digestOf } from "@/lib/catalog/digest";
import { readEmbeddings } from "@/lib/catalog/embeddings";
import { parseDefinition, readDefinitions } from "@/lib/catalog/hydrate";
import type { VersionRecord } from "@/lib/catalog/mirror";
import { readWordings, storeWordings } from "@/lib/catalog/wordings";
import { loggable } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import { inSlices } from "@/lib/platform/slices";
import { type Passages, READER, type Reading, readingOf, textsOfAll } from "../ranking/document";
import type { Vector } from "../ranking/vector";
import { vectorAt } from "../ranking/vector-table";
import { wordingOf } from "../ranking/wording";
import type { LiveIndex } from "./live-index";

export interface ReadVersion {
  version: VersionRecord;
  card: Card | null;
  reading: Reading;
}

/** Derives the wordings from the definitions, and stores them for every node's next start. */
async function deriveWordings(
  ctx: Platform,
  versions: VersionRecord[],
): Promise<Map<string, string>> {
  const derived = new Map<string, string>();
  const sound = new Map<string, string>();
  await inSlices(await readDefinitions(ctx, versions), ({ version: { tool, digest }, text }) => {
    const definition = parseDefinition(text);
    const wording = JSON.stringify(wordingOf({ ...definition, id: tool.id }));
    derived.set(digest, wording);
    // The words of a damaged definition must not outlive its repair.
    if (digestOf(tool.id, definition) === digest) sound.set(digest, wording);
  });
  await storeWordings(ctx, READER, sound).catch((error: unknown) => {
    ctx.log.warn(loggable(error), "wordings could not be stored");
  });
  return derived;
}

/** Loads versions for indexing. Only those that no node has read before need their definitions. */
export async function readDocuments(
  ctx: Platform,
  versions: VersionRecord[],
  cardOf: (version: VersionRecord) => Card | null,
): Promise<ReadVersion[]> {
  const stored = await readWordings(ctx, READER, versions);
  const derived = await deriveWordings(
    ctx,
    versions.filter(({ digest }) => !stored.has(digest)),
  );
  const documents: ReadVersion[] = [];
  await inSlices(versions, (version) => {
    const { tool, digest, sideEffect } = version;
    const wording = stored.get(digest) ?? derived.get(digest);
    if (!wording) return;
    const card = cardOf(version);
    const labels = { id: tool.id, name: tool.name, sideEffect, card };
    documents.push({ version, card, reading: readingOf(labels, JSON.parse(wording)) });
  });
  return documents;
}

/** The vectors that are stored for these passages; undefined while the model is not ready. */
export async function readVectors(
  ctx: Platform,
  { model: { state }, index }: LiveIndex,
  passages: Passages[],
): Promise<Map<string, Vector> | undefined> {
  if (state.status !== "ready") return undefined;
  // Most words of any batch were in an earlier one.
  const shared = new Map<string, Vector>();
  const others = textsOfAll(passages).filter((text) => {
    const known = index.titleWords.byWord.get(text);
    if (known) shared.set(text, vectorAt(index.titleWords.vectors, known.row));
    return !known;
  });
  return new Map([...shared, ...(await readEmbeddings(ctx, state.key, others))]);
}
