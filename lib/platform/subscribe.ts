import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { loggable } from "./errors";
import type { Platform } from "./platform";

const RECONNECT_MS = 500;
/** The connection is otherwise silent, so only a probe shows that it has been cut. */
const PROBE_AFTER_MS = 10_000;

interface Subscriber {
  onNotification(payload: string): void;
  /** After each connection, for what was said while there was none. If it fails, so does that. */
  catchUp(client: pg.Client): Promise<void>;
}

/** Listens to a Postgres channel on a connection of its own, until the node closes. */
export function subscribe(ctx: Platform, channel: string, subscriber: Subscriber): void {
  const closed = new AbortController();
  let hasWarned = false;

  async function begin(client: pg.Client): Promise<void> {
    await client.connect();
    await client.query(`LISTEN ${channel}`);
    await subscriber.catchUp(client);
    hasWarned = false;
  }

  async function connectOnce(): Promise<void> {
    const client = new pg.Client({
      connectionString: ctx.config.DATABASE_URL,
      keepAlive: true,
      keepAliveInitialDelayMillis: PROBE_AFTER_MS,
      connectionTimeoutMillis: 20_000,
    });
    client.on("notification", ({ payload = "" }) => subscriber.onNotification(payload));
    const done = new AbortController();
    await new Promise<void>((resolve, reject) => {
      closed.signal.addEventListener("abort", () => resolve(), { signal: done.signal });
      client.on("error", reject).on("end", resolve);
      begin(client).catch(reject);
    }).finally(() => {
      done.abort();
      return client.end();
    });
  }

  async function keepConnected(): Promise<void> {
    // A request that outlasts its node may subscribe when no closer will run any more.
    while (!closed.signal.aborted && !ctx.pool.ending) {
      await connectOnce().catch((error: unknown) => {
        if (!hasWarned) ctx.log.warn({ ...loggable(error), channel }, "cannot hear other nodes");
        hasWarned = true;
      });
      await sleep(RECONNECT_MS, undefined, { signal: closed.signal }).catch(() => undefined);
    }
  }

  const running = keepConnected();
  ctx.onClose(() => {
    closed.abort();
    return running;
  });
}
