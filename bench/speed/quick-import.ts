import pino from "pino";
import { storeEmbeddings } from "@/lib/catalog/embeddings";
import { currentMirror } from "@/lib/catalog/mirror";
import { embedTexts } from "@/lib/discovery/embedding/embed-texts";
import { liveIndex } from "@/lib/discovery/live/live-index";
import { readDocuments } from "@/lib/discovery/live/read-documents";
import { textsOfAll } from "@/lib/discovery/ranking/document";
import type { Vector } from "@/lib/discovery/ranking/vector";
import { type ActorContext, asSystem } from "@/lib/platform/change";
import { readConfig } from "@/lib/platform/config";
import { keptSecret } from "@/lib/platform/embedded/data-folder";
import { startPostgres } from "@/lib/platform/embedded/postgres";
import { openPlatform, type Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { openApiSourceSchema } from "@/lib/sources/config";
import { storeSource } from "@/lib/sources/put-source";
import { syncSource } from "@/lib/sources/sync-source";
import { growCatalog, type Importer } from "./grow-catalog";

/** How many tools get a vector of their own. The others borrow one of these. */
const EMBEDDED = 1000;

function importerInto(ctx: ActorContext): Importer {
  return async (name, spec) => {
    // Nothing is called, but these specs name real hosts.
    const baseUrl = "http://127.0.0.1:9";
    const config = openApiSourceSchema.parse({ type: "openapi", spec, baseUrl });
    await storeSource(ctx, { name, config, access: { everyone: true } });
    return (await syncSource(ctx, { source: name, trigger: "request" })).added;
  };
}

async function storeStandInVectors(ctx: Platform): Promise<void> {
  const { model } = liveIndex(ctx);
  await model.firstAttempt;
  if (model.state.status !== "ready") throw new Error("The embedding model did not load.");
  const { key } = model.state;
  const { versions } = await currentMirror(await beginRequest(ctx));
  const real: Vector[] = [];
  for (let start = 0; start < versions.length; start += EMBEDDED) {
    const documents = await readDocuments(ctx, versions.slice(start, start + EMBEDDED), () => null);
    const texts = textsOfAll(documents.map(({ reading }) => reading.passages));
    const made = start === 0 ? await embedTexts(model, texts, "background") : undefined;
    real.push(...(made?.values() ?? []));
    const borrowed = texts.map((text, at) => [text, real[at % real.length] as Vector] as const);
    await storeEmbeddings(ctx, key, made ?? new Map(borrowed));
  }
}

/**
 * Fills a data folder with the catalog that a node would import, less the time that the model
 * needs to embed it: loading a vector and scoring it cost the same whatever its values.
 */
export async function importQuickly(dataDir: string, size: number): Promise<void> {
  const postgres = await startPostgres(dataDir, console.error);
  try {
    const settings = { DATABASE_URL: postgres.url, TOOLCRIB_SECRET: keptSecret(dataDir, "secret") };
    const ctx = await openPlatform(readConfig(settings), pino({ level: "warn" }));
    try {
      await growCatalog(importerInto(asSystem(ctx)), size, 2);
      await storeStandInVectors(ctx);
    } finally {
      await ctx.close();
    }
  } finally {
    await postgres.stop();
  }
}
