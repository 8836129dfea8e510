// Large results are fitted on one thread beside the event loop. Each tenant has at most one job in its
// line, so another's waits for no more than one of each.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { Failure } from "@/lib/platform/errors";
import { entryPath } from "@/lib/platform/package-root";
import { charged } from "@/lib/platform/turns";
import type { RunContext } from "@/lib/runs/run-context";
import { executionState } from "../state";
import { type FitJob, type OutcomeOf, runFitJob } from "./fit-job";

export interface FitThread {
  worker?: Worker;
  idle?: NodeJS.Timeout;
  /** The end of the line for the thread, and of each tenant's own line for that. */
  last: Promise<unknown>;
  tenants: Map<string, { last: Promise<unknown>; waiting: number }>;
}

/** Some milliseconds of work, which is less than a wait for the thread may be. */
const INLINE_BYTES = 256 * 1024;
const INLINE_STEPS = 100_000;
const MAX_WAITING = 32;
const MAX_HEAP_MB = 1024;
const MAX_JOB_MS = 30_000;
const IDLE_MS = 30_000;

function stop(thread: FitThread): void {
  void thread.worker?.terminate();
  thread.worker = undefined;
}

function start(thread: FitThread): Worker {
  const resourceLimits = { maxOldGenerationSizeMb: MAX_HEAP_MB };
  const worker = new Worker(entryPath("fit-result"), { execArgv: [], resourceLimits });
  worker.on("error", () => thread.worker === worker && stop(thread)).unref();
  return worker;
}

async function runOn<Job extends FitJob>(thread: FitThread, job: Job): Promise<OutcomeOf<Job>> {
  clearTimeout(thread.idle);
  thread.worker ??= start(thread);
  try {
    thread.worker.postMessage(job);
    const [fitted] = await once(thread.worker, "message", {
      signal: AbortSignal.timeout(MAX_JOB_MS),
    });
    return fitted;
  } catch (error) {
    stop(thread);
    throw error;
  } finally {
    thread.idle = setTimeout(stop, IDLE_MS, thread).unref();
  }
}

function after<T>(line: { last: Promise<unknown> }, work: () => Promise<T>): Promise<T> {
  const turn = line.last.then(work);
  // The line must not hold on to what the turn gave.
  line.last = turn.then(
    () => undefined,
    () => undefined,
  );
  return turn;
}

/** Call it before anything is sent, since a result that has come waits in memory. */
export function refuseIfBacklogged(ctx: RunContext): void {
  const line = executionState(ctx).fitting.tenants.get(ctx.subject.principal.tenantId);
  if (!line || line.waiting < MAX_WAITING) return;
  const message = `${MAX_WAITING} of this tenant's large results are waiting to be shortened, which is the limit. Nothing was done; send fewer at once.`;
  throw new Failure("rate_limited", message, { details: { retryAfter: 1 } });
}

/** `bytes` is the result's size. A large one's job is asked for only when its turn has come. */
export async function fit<Job extends FitJob>(
  ctx: RunContext,
  bytes: number,
  jobOf: () => Job | Promise<Job>,
): Promise<OutcomeOf<Job>> {
  const small = bytes <= INLINE_BYTES ? await jobOf() : undefined;
  const fitted = small && charged(ctx, () => runFitJob(small, INLINE_STEPS));
  if (fitted) return fitted as OutcomeOf<Job>;

  const { fitting: thread } = executionState(ctx);
  const { tenantId } = ctx.subject.principal;
  const line = thread.tenants.get(tenantId) ?? { last: Promise.resolve(), waiting: 0 };
  thread.tenants.set(tenantId, line);
  line.waiting++;
  try {
    return await after(line, async () => {
      const job = small ?? (await jobOf());
      return after(thread, () => runOn(thread, job));
    });
  } finally {
    if (--line.waiting === 0) thread.tenants.delete(tenantId);
  }
}
