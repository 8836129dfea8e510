import { parentPort, workerData } from "node:worker_threads";
import { isFailure } from "@/lib/platform/errors";
import { stringifyJson } from "@/lib/platform/json";
import { runSpecJob, type SpecJob, type WorkerReply } from "./spec-job";

const BATCH_SIZE = 25;

function answer(job: SpecJob): WorkerReply {
  try {
    const { tools, ...reading } = runSpecJob(job);
    const batches: Uint8Array[] = [];
    for (let start = 0; start < tools.length; start += BATCH_SIZE) {
      batches.push(new TextEncoder().encode(stringifyJson(tools.slice(start, start + BATCH_SIZE))));
    }
    return { reading, batches };
  } catch (error) {
    if (isFailure(error)) return { refusal: error.message };
    throw error;
  }
}

const reply = answer(workerData as SpecJob);
const buffers = "batches" in reply ? reply.batches.map((batch) => batch.buffer as ArrayBuffer) : [];
parentPort?.postMessage(reply, buffers);
