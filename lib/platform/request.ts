import { coalesce } from "./coalesce";
import { Failure } from "./errors";
import { newId } from "./ids";
import type { ExactNumber } from "./json";
import type { Platform } from "./platform";
import { platformState } from "./state";
import type { Payer } from "./turns";

/** What a request's line in the log says of its stages. */
export interface RequestNotes {
  runId?: string;
  /** Set when an MCP message names another trace than its HTTP request. */
  traceId?: string;
  /** Of the last stage. */
  stage?: string;
  outcome?: string;
  tool?: string;
}

/** How far a backend says that a call has come. `message` is its own text, and is never traced. */
export interface Progress {
  progress: number | ExactNumber;
  total?: number | ExactNumber;
  message?: string;
}

export interface RequestContext extends Platform {
  requestId: string;
  /** Read when the request began, so it covers every change acknowledged before then. */
  epoch: number;
  /** The span that this work is part of: ours, or else the caller's. */
  traceparent?: string;
  notes?: RequestNotes;
  /** Pointers to the fields of the request that a model wrote as text, for the trace. */
  repairedFields?: string[];
  /** Fires when the caller no longer waits for the answer. */
  signal?: AbortSignal;
  /** Set when the caller can be told of a call's progress. It must not throw. */
  onProgress?(progress: Progress): void;
  /** Who is charged for heavy work, and what was done before that was known. */
  payer?: Payer;
  unpaidMs?: number;
  /** It has stood in its tenant's line once, and goes to the front if it must again. */
  hasWaited?: boolean;
}

async function readEpoch(ctx: Platform): Promise<number> {
  const { rows } = await ctx.pool
    .query<{ epoch: number }>({ name: "epoch", text: "SELECT epoch FROM policy_state" })
    .catch((cause: unknown) => {
      const message = "Toolcrib cannot reach its database. Nothing was done; try again shortly.";
      throw new Failure("service_unavailable", message, { cause });
    });
  return rows[0]?.epoch ?? 0;
}

/** Also how a job, or a request that has just made a change, gets a current view. */
export async function beginRequest<Base extends Platform>(
  ctx: Base,
  requestId: string = newId("req"),
): Promise<Base & RequestContext> {
  const state = platformState(ctx);
  state.readEpoch ??= coalesce(() => readEpoch(ctx));
  const epoch = await state.readEpoch();
  return { ...ctx, requestId, epoch };
}

/** Remembers `load`'s result until the epoch moves. */
export async function cachedForEpoch<T>(
  ctx: RequestContext,
  key: string,
  load: () => Promise<T>,
): Promise<T> {
  const cache = platformState(ctx).forEpoch;
  const hit = cache.get(key);
  if (hit && hit.epoch >= ctx.epoch) return hit.value as T;
  const value = await load();
  cache.set(key, { epoch: ctx.epoch, value });
  return value;
}
