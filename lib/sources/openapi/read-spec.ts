import { Worker } from "node:worker_threads";
import type { ListedTool } from "@/lib/catalog/definition";
import { Failure } from "@/lib/platform/errors";
import { parseJson } from "@/lib/platform/json";
import { entryPath } from "@/lib/platform/package-root";
import { inSlices } from "@/lib/platform/slices";
import {
  runSpecJob,
  type SpecJob,
  type SpecReading,
  sizeOfJob,
  type WorkerReply,
} from "./spec-job";

/** Below this, starting a thread costs more than the work. */
const INLINE_BYTES = 64 * 1024;
const MAX_HEAP_MB = 1024;
const MAX_SECONDS = 120;

// One thread at a time, so that sources syncing together need the memory of one.
let queue: Promise<unknown> = Promise.resolve();

/** Does a job on a spec without holding up the server, or throws `invalid_source`. */
export async function readSpec(job: SpecJob): Promise<SpecReading> {
  if (sizeOfJob(job) <= INLINE_BYTES) return runSpecJob(job);
  const turn = queue.then(() => runInWorker(job));
  queue = turn.then(
    () => {},
    () => {},
  );
  const reply = await turn;
  if ("refusal" in reply) throw new Failure("invalid_source", reply.refusal);
  const tools: ListedTool[] = [];
  await inSlices(reply.batches, (batch) => {
    tools.push(...(parseJson(Buffer.from(batch.buffer).toString()) as ListedTool[]));
  });
  return { ...reply.reading, tools };
}

async function runInWorker(job: SpecJob): Promise<WorkerReply> {
  const worker = new Worker(entryPath("read-spec"), {
    workerData: job,
    execArgv: [],
    resourceLimits: { maxOldGenerationSizeMb: MAX_HEAP_MB },
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise((resolve, reject) => {
      const refuse = (limit: string): void =>
        resolve({ refusal: `Reading the spec takes over ${limit}. Split it, or send it as JSON.` });
      timer = setTimeout(refuse, MAX_SECONDS * 1000, `${MAX_SECONDS} seconds`);
      worker.once("message", resolve);
      worker.once("error", (error: NodeJS.ErrnoException) => {
        if (error.code === "ERR_WORKER_OUT_OF_MEMORY") refuse(`${MAX_HEAP_MB} MB of memory`);
        else reject(error);
      });
    });
  } finally {
    clearTimeout(timer);
    await worker.terminate();
  }
}
