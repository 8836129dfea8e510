// The worker thread that runs the local model, so that inference never blocks a request.
import { existsSync } from "node:fs";
import path from "node:path";
import { setImmediate as nextTurn } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { messageOf } from "@/lib/platform/errors";
import { entryPath } from "@/lib/platform/package-root";
import { quantize, type Vector } from "../ranking/vector";
import type { FromWorker, Job, ToWorker, WorkerSettings } from "./local-model";

type Embed = (text: string) => Promise<Vector>;

const port = parentPort as MessagePort;
const send = (message: FromWorker): void => port.postMessage(message);

const closing = new AbortController();

/** A slow download may take as long as it needs, but not a silent one. */
async function download(
  url: string | URL,
  init: RequestInit,
  patienceMs: number,
): Promise<Response> {
  const patience = new AbortController();
  const giveUp = (): void => patience.abort(new Error("its download did not answer"));
  const silence = setTimeout(giveUp, patienceMs).unref();
  const signal = AbortSignal.any([closing.signal, patience.signal]);
  const response = await fetch(url, { ...init, signal });
  const watch = new TransformStream({
    transform(chunk, controller) {
      silence.refresh();
      controller.enqueue(chunk);
    },
    flush: () => clearTimeout(silence),
  });
  return new Response(response.body?.pipeThrough(watch), response);
}

async function load({ model, cacheFolder, threads, patienceMs }: WorkerSettings): Promise<Embed> {
  // The build's own copy: see scripts/build-embedding.js.
  const { env, pipeline, LogLevel }: typeof import("@huggingface/transformers") = await import(
    pathToFileURL(entryPath("embedding/transformers")).href
  );
  const isFolder = path.isAbsolute(model);
  env.logLevel = LogLevel.ERROR;
  env.cacheDir = cacheFolder;
  env.allowRemoteModels = !isFolder;
  env.remoteHost = process.env.HF_ENDPOINT || env.remoteHost;
  const hasOnlyFloats = isFolder && !existsSync(path.join(model, "onnx", "model_quantized.onnx"));
  env.fetch = (url, init) => download(url, init, patienceMs);
  const extract = await pipeline("feature-extraction", model, {
    dtype: hasOnlyFloats ? "fp32" : "q8",
    session_options: { intraOpNumThreads: threads, interOpNumThreads: 1 },
  });
  // One text at a time: a quantized model scales each batch as a whole, so in a batch a tool's
  // vector would depend on its neighbours, which may be tools that the run must not know of.
  return async (text) => quantize((await extract(text, { pooling: "mean" })).data as Float32Array);
}

const jobs: (Job & { vectors: Vector[] })[] = [];
let isWorking = false;

async function work(embed: Embed): Promise<void> {
  while (jobs[0]) {
    const { id, texts, vectors } = jobs[0];
    vectors.push(await embed(texts[vectors.length] ?? ""));
    if (vectors.length === texts.length) {
      jobs.shift();
      send({ kind: "done", id, vectors });
    }
    // Lets the message to close in between two texts.
    await nextTurn();
  }
  isWorking = false;
}

function fail(error: unknown): void {
  const isAbsent = /MODULE_NOT_FOUND$/.test((error as NodeJS.ErrnoException).code ?? "");
  const absent = "this build of Toolcrib has no embedding runtime for this machine";
  send({ kind: "failed", reason: isAbsent ? absent : messageOf(error) });
}

const loading = load(workerData);
loading.catch(fail);

port.on("message", (message: ToWorker) => {
  if (message === "close") {
    jobs.length = 0;
    closing.abort();
    port.close();
    return;
  }
  jobs.push({ ...message, vectors: [] });
  if (isWorking) return;
  isWorking = true;
  loading.then(work).catch(fail);
});
