// Any node takes any request, so what a request brings may be awaited on another. A message goes to
// an address, and to whichever node listens there. It waits sealed in Postgres, and a notification
// only names the address, so neither its size nor a lost connection matters.
import { boundedCache, type Cache } from "./cache";
import { loggable } from "./errors";
import { sha256 } from "./json";
import { type Platform, platformOf } from "./platform";
import { platformState } from "./state";
import { subscribe } from "./subscribe";

const CHANNEL = "toolcrib_messages";

/** How long a message waits for someone to listen. */
export const MESSAGE_LIFE_MS = 60_000;
const OLDEST = `now() - interval '${MESSAGE_LIFE_MS} milliseconds'`;
const COLLECT_AGAIN_MS = 1000;

interface Listener {
  hear(message: unknown): void;
  since: number;
}

export interface Mailroom {
  node: Platform;
  /** By the hash of the address, the oldest first. */
  listeners: Map<string, Set<Listener>>;
  /** Where messages wait that nobody here listened for, so that listening costs no query. */
  announced: Cache<string, true>;
  /** Ends each `nextMessage`. */
  waits: Set<() => void>;
  isClosed: boolean;
}

// Much that nobody collects would otherwise pile up until the hourly job.
const POST = `
  WITH swept AS (
    DELETE FROM messages WHERE id IN (
      SELECT id FROM messages WHERE created_at < ${OLDEST} LIMIT 10 FOR UPDATE SKIP LOCKED)),
  posted AS (INSERT INTO messages (id, address, sealed) VALUES (gen_random_uuid(), $1, $2))
  SELECT pg_notify('${CHANNEL}', $1)`;

const COLLECT = `
  WITH taken AS (DELETE FROM messages WHERE address = $1 RETURNING sealed, created_at)
  SELECT sealed, extract(epoch FROM now() - created_at)::float8 * 1000 AS "ageMs"
  FROM taken ORDER BY created_at`;

const WAITING = `SELECT DISTINCT address FROM messages WHERE created_at > ${OLDEST}`;

function firstListener(room: Mailroom | undefined, key: string): Listener | undefined {
  return room?.listeners.get(key)?.values().next().value;
}

async function post(ctx: Platform, key: string, sealed: Uint8Array): Promise<void> {
  await ctx.pool.query(POST, [key, sealed]);
}

/** `isNews` if it was announced just now, which says more of its time than its age does. */
async function collect(room: Mailroom, key: string, isNews: boolean): Promise<void> {
  const { node } = room;
  const client = await node.pool.connect();
  // Ages, because the nodes' clocks differ. From here, a message never seems newer than it is.
  const askedAt = performance.now();
  const { rows } = await client
    .query<{ sealed: Buffer; ageMs: number }>(COLLECT, [key])
    .finally(() => client.release());
  for (const { sealed, ageMs } of rows.filter((row) => row.ageMs < MESSAGE_LIFE_MS)) {
    const listener = firstListener(room, key);
    // It has stopped meanwhile, and the message is the next one's.
    if (!listener) await post(node, key, sealed);
    else if (isNews || askedAt - ageMs >= listener.since) {
      listener.hear(node.keyring.privileged().credentials.unseal(sealed));
    }
  }
}

function announce(room: Mailroom, key: string, isNews = false): void {
  if (room.isClosed) return;
  if (!room.listeners.has(key)) {
    room.announced.set(key, true);
    return;
  }
  collect(room, key, isNews).catch((error: unknown) => {
    room.node.log.warn(loggable(error), "could not collect a message from another node");
    setTimeout(announce, COLLECT_AGAIN_MS, room, key).unref();
  });
}

function mailroomOf(ctx: Platform): Mailroom {
  const state = platformState(ctx);
  if (state.mailroom) return state.mailroom;
  const room: Mailroom = {
    node: platformOf(ctx),
    listeners: new Map(),
    announced: boundedCache("announced messages", { max: 10_000, ttl: MESSAGE_LIFE_MS }),
    waits: new Set(),
    isClosed: false,
  };
  state.mailroom = room;
  subscribe(room.node, CHANNEL, {
    onNotification: (key) => announce(room, key, true),
    async catchUp(client) {
      const { rows } = await client.query<{ address: string }>(WAITING);
      for (const { address } of rows) announce(room, address);
    },
  });
  ctx.onClose(() => {
    room.isClosed = true;
    for (const end of room.waits) end();
  });
  return room;
}

/** How many listen at an address on this node. */
export function listenersAt(ctx: Platform, address: string): number {
  return platformState(ctx).mailroom?.listeners.get(sha256(address))?.size ?? 0;
}

/**
 * Delivers JSON to one listener, at most once. Nothing tells the sender whether there was one. Whoever
 * can name an address can send to it, so it says whose it is, or cannot be guessed.
 */
export async function sendMessage(ctx: Platform, address: string, message: unknown): Promise<void> {
  const key = sha256(address);
  const listener = firstListener(platformState(ctx).mailroom, key);
  if (listener) listener.hear(message);
  else await post(ctx, key, ctx.keyring.privileged().credentials.seal(message));
}

/**
 * Hears messages until the function that it returns is called: also those that were already waiting,
 * unless they were sent before `since`, a moment of `performance.now()`. `hear` must not throw.
 */
export function listenAt<Message>(
  ctx: Platform,
  address: string,
  hear: (message: Message) => void,
  { since = -Infinity }: { since?: number } = {},
): () => void {
  const room = mailroomOf(ctx);
  const key = sha256(address);
  const listener = { hear, since };
  const here = room.listeners.get(key) ?? new Set();
  room.listeners.set(key, here.add(listener));
  if (room.announced.delete(key)) announce(room, key);
  return () => {
    if (here.delete(listener) && here.size === 0) room.listeners.delete(key);
  };
}

/** Undefined if the time runs out, one of `signals` fires, or the node closes. */
export function nextMessage<Message>(
  ctx: Platform,
  address: string,
  { timeoutMs, signals = [] }: { timeoutMs: number; signals?: (AbortSignal | undefined)[] },
): Promise<Message | undefined> {
  const room = mailroomOf(ctx);
  if (room.isClosed || signals.some((signal) => signal?.aborted)) return Promise.resolve(undefined);
  return new Promise((resolve) => {
    const giveUp = (): void => end(undefined);
    const timer = setTimeout(giveUp, timeoutMs);
    const stop = listenAt(ctx, address, end);
    room.waits.add(giveUp);
    for (const signal of signals) signal?.addEventListener("abort", giveUp);

    function end(message: Message | undefined): void {
      clearTimeout(timer);
      stop();
      room.waits.delete(giveUp);
      for (const signal of signals) signal?.removeEventListener("abort", giveUp);
      resolve(message);
    }
  });
}
