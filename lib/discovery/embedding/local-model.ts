import { availableParallelism } from "node:os";
import { Worker } from "node:worker_threads";
import { cacheFolder } from "@/lib/platform/embedded/install";
import { entryPath } from "@/lib/platform/package-root";
import type { Vector } from "../ranking/vector";
import { type Embedder, embeddable } from "./embedder";

export interface WorkerSettings {
  /** A hub name, or the absolute path of a folder. */
  model: string;
  cacheFolder: string;
  threads: number;
  patienceMs: number;
}
export interface Job {
  id: number;
  texts: string[];
}
export type ToWorker = Job | "close";
export type FromWorker =
  { kind: "done"; id: number; vectors: Vector[] } | { kind: "failed"; reason: string };

interface Waiting {
  resolve(vectors: Vector[]): void;
  reject(error: Error): void;
}

/** A download that sends nothing for this long has failed. */
const PATIENCE_MS = 45_000;

function settingsFor(model: string, patienceMs: number): WorkerSettings {
  return {
    model,
    cacheFolder: cacheFolder("models"),
    threads: Math.min(4, Math.ceil(availableParallelism() / 2)),
    patienceMs,
  };
}

/** Starts the model in a worker thread. Texts wait until it has loaded, or fail with the reason. */
export function openLocalModel(model: string, patienceMs = PATIENCE_MS): Embedder {
  const worker = new Worker(entryPath("embed"), {
    workerData: settingsFor(model, patienceMs),
    execArgv: [],
  });
  const exited = new Promise((resolve) => worker.once("exit", resolve));
  const post = (message: ToWorker): void => worker.postMessage(message);
  const waiting = new Map<number, Waiting>();
  let lastId = 0;
  let failure: Error | undefined;

  function fail(error: Error): void {
    failure ??= error;
    for (const { reject } of waiting.values()) reject(failure);
    waiting.clear();
  }

  worker.on("error", fail);
  worker.on("exit", () => fail(new Error("its worker thread stopped")));
  worker.on("message", (message: FromWorker) => {
    if (message.kind === "failed") {
      fail(new Error(message.reason));
    } else {
      waiting.get(message.id)?.resolve(message.vectors);
      waiting.delete(message.id);
    }
  });

  return {
    capacity: { stepsAtOnce: 1, textsInStep: { search: 1, background: 1 } },
    async embed(texts) {
      if (failure) throw failure;
      if (texts.length === 0) return [];
      const id = ++lastId;
      post({ id, texts: texts.map(embeddable) });
      return new Promise((resolve, reject) => waiting.set(id, { resolve, reject }));
    },
    async close() {
      fail(new Error("it was closed"));
      // Terminating a thread in the middle of native code can abort the whole process.
      post("close");
      await exited;
    },
  };
}
