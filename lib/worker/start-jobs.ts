import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { run, type Task, type WorkerEvents } from "graphile-worker";
import { scheduleTurn } from "@/lib/drafting/jobs";
import { loggable } from "@/lib/platform/errors";
import { jobLogger } from "@/lib/platform/jobs";
import { openPool, type Platform } from "@/lib/platform/platform";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
import { freeAbandonedJobs, holdJobLock } from "./job-locks";
import { CRONTAB, TASKS } from "./tasks";

/** Jobs mostly wait on backends, and a few that hang must not hold up the rest. */
const CONCURRENT_JOBS = 32;
const STOP_GRACE_MS = 2000;

function watchJobs(ctx: Platform): WorkerEvents {
  const events: WorkerEvents = new EventEmitter();
  events.on("pool:listen:success", ({ client, workerPool }) => {
    // After the queue's own statement. If it fails, the next connection brings us here again.
    client.once("drain", () => holdJobLock(client, workerPool.id).catch(() => undefined));
  });
  events.on("job:complete", ({ job, error }) => {
    metricsOf(ctx).jobs.inc({ task: job.task_identifier, outcome: error ? "failed" : "ok" });
  });
  return events;
}

/** Runs queued and scheduled jobs on this node, until the function that it returns is called. */
export async function startJobs(ctx: Platform): Promise<() => Promise<void>> {
  const interrupts = new Set<(error: Error) => void>();
  const taskList = Object.fromEntries(
    Object.entries(TASKS).map(([name, work]): [string, Task] => [
      name,
      async (payload) => {
        try {
          await new Promise((resolve, reject) => {
            interrupts.add(reject);
            work(ctx, payload as never)
              .then(resolve, reject)
              .finally(() => interrupts.delete(reject));
          });
        } catch (error) {
          // The queue stores and logs the message, which could quote data.
          throw new Error(JSON.stringify(loggable(error)));
        }
      },
    ]),
  );
  await freeAbandonedJobs(ctx);
  await scheduleTurn(ctx);
  const pgPool = openPool(ctx.config, ctx.log, 4);
  const runner = await run({
    pgPool,
    taskList,
    events: watchJobs(ctx),
    crontab: CRONTAB.join("\n"),
    logger: jobLogger(ctx.log),
    noHandleSignals: true,
    preset: {
      worker: {
        concurrentJobs: CONCURRENT_JOBS,
        pollInterval: 500,
        localQueue: { size: CONCURRENT_JOBS },
      },
    },
  });
  return async () => {
    const stopped = runner.stop();
    await Promise.race([stopped, sleep(STOP_GRACE_MS, undefined, { ref: false })]);
    // A job that is still waiting is failed, so that it is retried rather than left locked.
    for (const interrupt of interrupts) interrupt(new Error("The node stopped."));
    await stopped;
    // The queue does not wait to record a job's end, and a pool that ends strands those in its line.
    while (pgPool.waitingCount > 0) await sleep(10);
    await pgPool.end();
  };
}
