import { existsSync } from "node:fs";
import path from "node:path";
import type { LRUCache } from "lru-cache";
import { boundedCache } from "@/lib/platform/cache";
import { coalesce } from "@/lib/platform/coalesce";
import type { Config } from "@/lib/platform/config";
import { messageOf } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { SimilarityScale, Vector } from "../ranking/vector";
import { calibrate } from "./calibrate";
import type { Embedder } from "./embedder";
import { openEndpoint } from "./endpoint";
import { openLocalModel } from "./local-model";
import { type EmbeddingQueue, openQueue } from "./queue";

export const DEFAULT_MODEL = "Xenova/all-MiniLM-L6-v2";

const FIRST_RETRY_MS = 1000;
const LONGEST_RETRY_MS = 300_000;
const RECENT_TEXTS = 2000;

export interface ReadyModel {
  status: "ready";
  queue: EmbeddingQueue;
  /** Whether it embeds a harmless text of our own. */
  isAnswering(): Promise<boolean>;
  scale: SimilarityScale;
  /** What its vectors are stored under. */
  key: string;
  /** Vectors of queries and drafts, which are never stored. */
  recent: LRUCache<string, Vector>;
}

export type ModelState =
  ReadyModel | { status: "off" | "loading" } | { status: "unavailable"; reason: string };

export interface Model {
  name: string | null;
  state: ModelState;
  /** Resolves when the first attempt to load it has ended, either way. */
  firstAttempt: Promise<void>;
  /** Takes a model that failed out of use, and tries it again later. */
  reportFailure(failed: ReadyModel, error: unknown): void;
}

export function modelNameOf(config: Config): string | null {
  const name = config.TOOLCRIB_EMBEDDING_MODEL?.trim() || DEFAULT_MODEL;
  return name.toLowerCase() === "off" ? null : name;
}

export function openEmbedder(config: Config, name: string): Embedder {
  const { TOOLCRIB_EMBEDDING_URL: url, TOOLCRIB_EMBEDDING_KEY: key } = config;
  if (!url) return openLocalModel(existsSync(name) ? path.resolve(name) : name);
  if (config.TOOLCRIB_EMBEDDING_MODEL) return openEndpoint({ url, model: name, key });
  throw new Error("TOOLCRIB_EMBEDDING_MODEL must name a model at TOOLCRIB_EMBEDDING_URL");
}

function checkOf(embedder: Embedder): ReadyModel["isAnswering"] {
  return coalesce(() => embedder.embed(["list the tools"], "search").then(Boolean, () => false));
}

/** Loads the configured model in the background, and keeps trying. `onReady` follows each success. */
export function openModel(
  { config, log }: Pick<Platform, "config" | "log">,
  onReady: () => void,
): Model & { close(): Promise<void> } {
  const name = modelNameOf(config);
  let embedder: Embedder | undefined;
  let retry: NodeJS.Timeout | undefined;
  let retryMs = 0;
  let failedAt = 0;
  let isClosed = false;

  function fail(error: unknown): void {
    if (isClosed) return;
    const reason = `The embedding model ${name} is unavailable, so search matches words only: ${messageOf(error)}`;
    if (model.state.status !== "unavailable") log.warn(reason);
    model.state = { status: "unavailable", reason };
    const wasSteady = Date.now() - failedAt > 2 * LONGEST_RETRY_MS;
    retryMs = wasSteady ? FIRST_RETRY_MS : Math.min(retryMs * 2, LONGEST_RETRY_MS);
    failedAt = Date.now();
    retry = setTimeout(load, retryMs).unref();
  }

  async function load(): Promise<void> {
    await embedder?.close();
    if (name === null || isClosed) return;
    try {
      embedder = openEmbedder(config, name);
      const { scale, dimensions } = await calibrate(embedder);
      const key = `${config.TOOLCRIB_EMBEDDING_URL ? "endpoint" : "local"}:${name}:${dimensions}`;
      const recent = boundedCache<string, Vector>("query_vectors", { max: RECENT_TEXTS });
      const [queue, isAnswering] = [openQueue(embedder), checkOf(embedder)];
      model.state = { status: "ready", queue, isAnswering, scale, key, recent };
      onReady();
    } catch (error) {
      fail(error);
    }
  }

  const model: Model & { close(): Promise<void> } = {
    name,
    state: { status: name === null ? "off" : "loading" },
    firstAttempt: load(),
    reportFailure(failed, error) {
      if (model.state === failed) fail(error);
    },
    async close() {
      isClosed = true;
      clearTimeout(retry);
      model.state = { status: "off" };
      await embedder?.close();
    },
  };
  return model;
}
