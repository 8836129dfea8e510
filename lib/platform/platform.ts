import { PrismaPg } from "@prisma/adapter-pg";
import pg from "pg";
import type { Logger } from "pino";
import type { Config } from "./config";
import { Failure, loggable } from "./errors";
import { type Prisma, PrismaClient } from "./generated/client";
import { type Keyring, openKeyring } from "./keyring";
import { CHANGE_CONNECTIONS } from "./lanes";
import { migrate } from "./migrate";
import type { HasRooms } from "./rooms";
import { openLog } from "./telemetry/log";

export type Database = Prisma.TransactionClient;

type Transaction = <T>(work: (db: Database) => Promise<T>) => Promise<T>;

export const LONGEST_TRANSACTION_MS = 15 * 60_000;

/** What every verb is given: one node's connections, keys and memory. */
export interface Platform extends HasRooms {
  config: Config;
  /** Inside `change`, this is the transaction. */
  db: Database;
  /** For the few statements on the path of every request; never part of a transaction on `db`. */
  pool: pg.Pool;
  transaction: Transaction;
  /** On the connections that are kept for `change` and `changeCatalog`. */
  changeTransaction: Transaction;
  log: Logger;
  /** As `log` was before a request added its id. */
  nodeLog: Logger;
  keyring: Keyring;
  /** Unique to the database. */
  installation: string;
  /** Runs `closer` when the node stops, the newest first. */
  onClose(closer: () => unknown): void;
  close(): Promise<void>;
}

/** For what outlives a request, and must not keep its run, its arguments or its id in the log. */
export function platformOf(ctx: Platform): Platform {
  const { config, db, pool, transaction, changeTransaction, nodeLog, keyring, installation } = ctx;
  const connections = { db, pool, transaction, changeTransaction };
  const { rooms, onClose, close } = ctx;
  const logs = { log: nodeLog, nodeLog };
  return { config, ...connections, ...logs, keyring, installation, rooms, onClose, close };
}

export function openPool(config: Config, log: Logger, max: number): pg.Pool {
  const pool = new pg.Pool({
    connectionString: config.DATABASE_URL,
    max,
    connectionTimeoutMillis: 20_000,
    idleTimeoutMillis: 60_000,
    keepAlive: true,
    // Prisma writes and reads times without their zone, and both drivers read only ISO dates.
    onConnect: (client) => client.query("SET TimeZone = 'UTC'; SET DateStyle = ISO"),
  });
  // Without these listeners, a Postgres restart would end the process.
  pool.on("error", (error) => log.warn({ error: error.message }, "lost a database connection"));
  pool.on("connect", (client) => client.on("error", () => undefined));
  return pool;
}

function prismaOn(pool: pg.Pool): PrismaClient {
  return new PrismaClient({ adapter: new PrismaPg(pool), errorFormat: "minimal" });
}

function transactionOn(db: PrismaClient): Transaction {
  return (work) => db.$transaction(work, { maxWait: 60_000, timeout: LONGEST_TRANSACTION_MS });
}

/** Connects, migrates and opens the keyring. */
export async function openPlatform(
  config: Config,
  log: Logger = openLog(config),
): Promise<Platform> {
  // Three pools, so that calls, slow listings and changes never wait for each other's connections.
  const pool = openPool(config, log, 8);
  const prismaPool = openPool(config, log, 8);
  const changePool = openPool(config, log, CHANGE_CONNECTIONS);
  const db = prismaOn(prismaPool);
  const changeDb = prismaOn(changePool);
  const closers: (() => unknown)[] = [];

  async function close(): Promise<void> {
    for (let closer = closers.pop(); closer; closer = closers.pop()) {
      try {
        await closer();
      } catch (error) {
        log.warn(loggable(error), "a part of the node did not close cleanly");
      }
    }
    await Promise.all([db.$disconnect(), changeDb.$disconnect()]);
    await Promise.all([pool.end(), prismaPool.end(), changePool.end()]);
  }

  try {
    await migrate(pool, log);
    const keyring = await openKeyring(db, config);
    const { installation } = await db.policyState.findFirstOrThrow();
    const onClose: Platform["onClose"] = (closer) => closers.push(closer);
    return {
      config,
      db,
      pool,
      transaction: transactionOn(db),
      changeTransaction: transactionOn(changeDb),
      log,
      nodeLog: log,
      keyring,
      installation,
      rooms: {},
      onClose,
      close,
    };
  } catch (error) {
    await close();
    throw error;
  }
}

// Route handlers are bundled apart from the code that starts the node; only globalThis joins them.
const holder = globalThis as { toolcribPlatform?: Platform };

export function publishPlatform(platform: Platform | undefined): void {
  holder.toolcribPlatform = platform;
}

export function currentPlatform(): Platform {
  if (holder.toolcribPlatform) return holder.toolcribPlatform;
  throw new Failure("service_unavailable", "Toolcrib is starting or stopping. Try again shortly.");
}
