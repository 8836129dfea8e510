import { Logger as JobLogger } from "graphile-worker";
import type { Logger } from "pino";
import type { JsonObject } from "./json";
import type { Platform } from "./platform";

export type SyncTrigger = "request" | "schedule" | "notification" | "stale_call" | "config_file";

/** Each job's payload. lib/worker/tasks.ts says what runs it. */
export interface Jobs {
  sync: { source: string; trigger: SyncTrigger; force?: boolean };
  /** With `baseUrl`, it is for a tenant's or user's own address. */
  probe: { source: string; baseUrl?: string; attempt: number };
  revokeGrants: Record<string, never>;
  /** Tools or cards changed: bring the derived indexes up to date. */
  index: Record<string, never>;
  updateIndex: Record<string, never>;
  reconcileIndex: Record<string, never>;
  webhook: { id: string; event: string; at: string; data: JsonObject };
  /** Runs the release gate for a queued report. */
  eval: { id: string };
  /** Gives a turn to the drafting job that has waited longest. */
  draft: Record<string, never>;
  embedDrafts: { source: string };
  reconcile: Record<string, never>;
  countActivity: Record<string, never>;
  tendInbox: Record<string, never>;
  retention: Record<string, never>;
  pruneEmbeddings: Record<string, never>;
}

interface JobOptions {
  /** At most one job with this key waits. */
  key?: string;
  delayMs?: number;
  /** Keep a waiting job's time, so that a stream of requests cannot put it off for ever. */
  keepTime?: boolean;
  attempts?: number;
  /** It runs only when no other job is due. */
  last?: boolean;
}

/** Inside a change, the job is committed with it or not at all. */
export async function enqueue<Name extends keyof Jobs>(
  ctx: Platform,
  name: Name,
  payload: Jobs[Name],
  { key, delayMs = 0, keepTime = false, attempts = 3, last = false }: JobOptions = {},
): Promise<void> {
  await ctx.db.$executeRaw`
    SELECT graphile_worker.add_job(${name}, ${JSON.stringify(payload)}::json,
      run_at := clock_timestamp() + ${delayMs}::float8 * interval '1 millisecond',
      max_attempts := ${attempts}::int, job_key := ${key ?? null}::text,
      priority := ${last ? 1 : 0}::int,
      job_key_mode := ${keepTime ? "preserve_run_at" : "replace"})`;
}

export function jobLogger(log: Logger): JobLogger {
  return new JobLogger(() => (level, message) => {
    // It warns of a pool smaller than the jobs at once, but our jobs use it only to be fetched.
    const serious = ["error", "warning"].includes(level) && !message.includes("maxPoolSize");
    log[serious ? "warn" : "debug"](message.split("\n", 1)[0]);
  });
}
