import { deleteEmbeddingsExcept, hasEmbeddings } from "@/lib/catalog/embeddings";
import { currentMirror } from "@/lib/catalog/mirror";
import { unendedVersions } from "@/lib/catalog/old-versions";
import { deleteUnusedWordings } from "@/lib/catalog/wordings";
import { sha256 } from "@/lib/platform/json";
import type { Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { readDocuments } from "./live/read-documents";
import { READER, textsOfAll } from "./ranking/document";

const BATCH = 200;

/**
 * Deletes the wordings and vectors that no version, card or draft has now, and the wordings of other code.
 * One deleted in error is made again.
 */
export async function pruneEmbeddings(ctx: Platform): Promise<void> {
  await deleteUnusedWordings(ctx, READER);
  if (!(await hasEmbeddings(ctx))) return;
  const current = await unendedVersions(ctx, await currentMirror(await beginRequest(ctx)));
  const proposed = await ctx.db.cardDraft.findMany({
    where: { status: "proposed" },
    select: { phrases: true },
  });
  const used = new Set(proposed.flatMap(({ phrases }) => phrases.map(sha256)));
  for (let at = 0; at < current.length; at += BATCH) {
    const batch = current.slice(at, at + BATCH);
    const documents = await readDocuments(ctx, batch, ({ tool }) => tool.card);
    for (const text of textsOfAll(documents.map(({ reading }) => reading.passages))) {
      used.add(sha256(text));
    }
  }
  await deleteEmbeddingsExcept(ctx, used);
}
