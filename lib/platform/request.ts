import { coalesce } from "./coalesce";
import { Failure } from "./errors";
import { newId } from "./ids";
import type { ExactNumber } from "./json";
import type { Platform } from "./platform";
import type { Asking } from "./questions";
import { platformState } from "./state";
import type { Payer } from "./turns";

/** What a request's line in the log says of its stages. */
export interface RequestNotes {
  runId?: string;
  tenantId?: string;
  userId?: string;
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

export interface Epochs {
  /** Of sources, tools, versions, rules and agents. */
  catalog: number;
  /** Of the directory, the keys and the connections. */
  identity: number;
}

export interface RequestContext extends Platform {
  requestId: string;
  /** Read when the request began, so they cover every change acknowledged before then. */
  epochs: Epochs;
  /** The span that this work is part of: ours, or else the caller's. */
  traceparent?: string;
  notes?: RequestNotes;
  /** Pointers to the fields of the request that a model wrote as text, for the trace. */
  repairedFields?: string[];
  /** Fires when the caller no longer waits for the answer. */
  signal?: AbortSignal;
  /** Fires, as does `signal`, when the caller takes the call back. A lost connection does not. */
  cancellation?: AbortSignal;
  /** Set for a call over MCP. */
  asking?: Asking;
  /** Set when the caller can be told of a call's progress. It must not throw. */
  onProgress?(progress: Progress): void;
  /** Who is charged for heavy work, and what was done before that was known. */
  payer?: Payer;
  unpaidMs?: number;
  /** If it must wait, it does so ahead of those whose bodies are still unread. */
  holdsLargeBody?: boolean;
}

const EPOCHS = `SELECT c.epoch AS catalog, i.epoch::float8 AS identity FROM policy_state c, identity_state i`;

async function readEpochs(ctx: Platform): Promise<Epochs> {
  const { rows } = await ctx.pool
    .query<Epochs>({ name: "epochs", text: EPOCHS })
    .catch((cause: unknown) => {
      const message = "Toolcrib cannot reach its database. Nothing was done; try again shortly.";
      throw new Failure("service_unavailable", message, { cause });
    });
  return rows[0] ?? { catalog: 0, identity: 0 };
}

/** Also how a job, or a request that has just made a change, gets a current view. */
export async function beginRequest<Base extends Platform>(
  ctx: Base,
  requestId: string = newId("req"),
): Promise<Base & RequestContext> {
  const state = platformState(ctx);
  state.readEpochs ??= coalesce(() => readEpochs(ctx));
  const epochs = await state.readEpochs();
  return { ...ctx, requestId, epochs };
}

/** Remembers `load`'s result until the identity epoch moves. Requests that come together share it. */
export function cachedIdentity<T>(
  ctx: RequestContext,
  key: string,
  load: () => Promise<T>,
): Promise<T> {
  const cache = platformState(ctx).identities;
  const hit = cache.get(key);
  if (hit && hit.epoch >= ctx.epochs.identity) return hit.value as Promise<T>;
  const value = load();
  cache.set(key, { epoch: ctx.epochs.identity, value });
  value.catch(() => cache.delete(key));
  return value;
}
