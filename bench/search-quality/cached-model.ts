import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { calibrate } from "@/lib/discovery/embedding/calibrate";
import type { Embedder } from "@/lib/discovery/embedding/embedder";
import { modelNameOf, openEmbedder } from "@/lib/discovery/embedding/model";
import type { Vector } from "@/lib/discovery/ranking/vector";
import { readConfig } from "@/lib/platform/config";
import { cacheFolder } from "@/lib/platform/embedded/install";
import { sha256 } from "@/lib/platform/json";
import type { BenchModel } from "./product";

const BATCH = 256;

function readVectors(file: string): Map<string, Vector> {
  const lines = existsSync(file) ? readFileSync(file, "utf8").split("\n").filter(Boolean) : [];
  return new Map(
    lines.map((line) => {
      const [hash = "", bytes = ""] = line.split(" ");
      return [hash, new Int8Array(Buffer.from(bytes, "base64"))];
    }),
  );
}

/** Keeps vectors on disk, so that only the first run of the benchmark pays for the model. */
export function cachedOnDisk(embedder: Embedder, model: string): Embedder {
  const folder = cacheFolder("benchmark-vectors");
  const file = path.join(folder, encodeURIComponent(model));
  mkdirSync(folder, { recursive: true });
  const known = readVectors(file);
  return {
    ...embedder,
    async embed(texts, urgency) {
      const missing = [...new Set(texts)].filter((text) => !known.has(sha256(text)));
      for (let at = 0; at < missing.length; at += BATCH) {
        const batch = missing.slice(at, at + BATCH);
        for (const [row, vector] of (await embedder.embed(batch, urgency)).entries()) {
          const hash = sha256(batch[row] ?? "");
          known.set(hash, vector);
          appendFileSync(file, `${hash} ${Buffer.from(vector).toString("base64")}\n`);
        }
      }
      return texts.map((text) => known.get(sha256(text)) ?? new Int8Array());
    },
  };
}

/** The model that the environment names, or the default one. */
export async function withModel(use: (model: BenchModel) => Promise<void>): Promise<void> {
  const config = readConfig(process.env);
  const name = modelNameOf(config);
  if (!name) throw new Error("The benchmark needs a model: unset TOOLCRIB_EMBEDDING_MODEL.");
  const embedder = cachedOnDisk(openEmbedder(config, name), name);
  try {
    await use({ embedder, scale: (await calibrate(embedder)).scale });
  } finally {
    await embedder.close();
  }
}
