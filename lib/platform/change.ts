import { setTimeout as sleep } from "node:timers/promises";
import { Failure } from "./errors";
import { Prisma } from "./generated/client";
import { enqueue } from "./jobs";
import { inLane, type LaneName } from "./lanes";
import { type Database, LONGEST_TRANSACTION_MS, type Platform } from "./platform";

export interface ActorContext extends Platform {
  /** Who the audit log names: an operator's e-mail, `key:<name>`, or `system`. */
  actor: string;
}

/** Its `db` is a transaction. That may be rolled back and run again, so work has no other effect. */
export interface Change extends ActorContext {
  inChange: true;
}

export interface CatalogChange extends Change {
  /** The catalog's epoch when this change began. */
  baseEpoch: number;
  /** The epoch that it will commit, if it changes anything. */
  changeEpoch: number;
  /** It began without the catalog's lock, and runs beside the brief changes. */
  isLong: boolean;
  /** From here on nobody else changes the catalog. */
  lockCatalog(): Promise<void>;
}

export function asSystem(ctx: Platform): ActorContext {
  return { ...ctx, actor: "system" };
}

const SUBJECT_LOCKS = 0x73756266;
const LONG_CHANGE_LOCK = 72_707_402;
/** How long a change may wait for a row while others wait for it. */
const PATIENCE = "25ms";
/** How many other changes may commit during a long one, before it must start again with more. */
const HEADROOM = 1000;

/** Postgres's lock_not_available and deadlock_detected. */
const GAVE_WAY = ["55P03", "40P01"];

function gaveWay(error: unknown): boolean {
  type Wrapped = { cause?: { originalCode?: string }; meta?: { driverAdapterError?: Wrapped } };
  const wrapped = error as Wrapped | undefined;
  return GAVE_WAY.includes(
    (wrapped?.meta?.driverAdapterError ?? wrapped)?.cause?.originalCode ?? "",
  );
}

/** A transaction that gave way to another is tried again, and holds nothing in between. */
async function transact<T>(
  ctx: Platform,
  lane: LaneName,
  party: string,
  work: (db: Database) => Promise<T>,
): Promise<T> {
  const deadline = Date.now() + LONGEST_TRANSACTION_MS;
  for (let pauseMs = 5; ; pauseMs = Math.min(pauseMs * 2, 1000)) {
    try {
      return await inLane(ctx, lane, party, () => ctx.changeTransaction(work));
    } catch (error) {
      if (!gaveWay(error)) throw error;
      if (Date.now() > deadline) {
        const message = "Another change has held the same rows for too long. Try again shortly.";
        throw new Failure("service_unavailable", message, { cause: error });
      }
      await sleep(pauseMs);
    }
  }
}

/**
 * Raises the epochs of what the transaction really changed, which triggers have noted (`note_change`
 * in the migrations). The identity epoch's row is locked from here to the commit, and no longer.
 */
async function publish(tx: Change, catalogEpoch: number | null): Promise<void> {
  const [changed] = await tx.db.$queryRaw<{ tools: boolean }[]>`
    WITH identity AS (UPDATE identity_state SET epoch = epoch + 1 WHERE has_changed('identity')),
      catalog AS (
        UPDATE policy_state SET epoch = ${catalogEpoch}::int,
          revision = CASE WHEN has_changed('revision') THEN ${catalogEpoch}::int ELSE revision END
        WHERE has_changed('catalog'))
    SELECT has_changed('tools') AS tools`;
  if (changed?.tools) await enqueue(tx, "index", {}, { key: "index" });
}

export interface Subject {
  /** Changes that name the same lock run one after another, on all nodes. */
  lock: string;
  /** Whose turn it takes when changes queue. By default, the lock's. */
  party?: string;
  /** It takes authority away, so it passes the queue of other changes. */
  urgent?: boolean;
}

/**
 * Changes something outside the catalog. `work` can read its subject and then write without a race.
 * Within another change, it joins it.
 */
export function change<T>(
  ctx: ActorContext | Change,
  { lock, party = lock, urgent = false }: Subject,
  work: (tx: Change) => Promise<T>,
): Promise<T> {
  async function locked(tx: Change): Promise<T> {
    await tx.db.$executeRaw`SELECT pg_advisory_xact_lock(${SUBJECT_LOCKS}::int, hashtext(${lock}))`;
    return work(tx);
  }
  if ("inChange" in ctx) return locked(ctx);
  return transact(ctx, urgent ? "urgentRecords" : "records", party, async (db) => {
    const tx: Change = { ...ctx, db, inChange: true };
    const result = await locked(tx);
    // With no epoch to commit, a write to the catalog is refused rather than left unannounced.
    await publish(tx, null);
    return result;
  });
}

/** Returns the catalog's epoch. Whoever holds its lock gives way rather than wait for a row. */
async function takeCatalogLock(db: Database, patience: string): Promise<number> {
  const [state] = await db.$queryRaw<{ epoch: number }[]>`
    WITH locked AS MATERIALIZED (SELECT epoch FROM policy_state FOR NO KEY UPDATE)
    SELECT epoch, set_config('lock_timeout', ${patience}, true) FROM locked`;
  return state?.epoch ?? 0;
}

function changeBriefly<T>(
  ctx: ActorContext,
  lane: LaneName,
  work: (tx: CatalogChange) => Promise<T>,
): Promise<T> {
  return transact(ctx, lane, ctx.actor, async (db) => {
    const baseEpoch = await takeCatalogLock(db, PATIENCE);
    const epochs = { baseEpoch, changeEpoch: baseEpoch + 1 };
    const tx: CatalogChange = {
      ...ctx,
      db,
      inChange: true,
      ...epochs,
      isLong: false,
      lockCatalog: async () => {},
    };
    const result = await work(tx);
    await publish(tx, tx.changeEpoch);
    return result;
  });
}

/** Its rows carry an epoch well ahead, so that publishing them rewrites none. */
async function changeAtLength<T>(
  ctx: ActorContext,
  work: (tx: CatalogChange) => Promise<T>,
  headroom: number,
): Promise<T> {
  const overtaken = new Error("Other changes have used this one's epoch.");
  try {
    return await transact(ctx, "longCatalog", ctx.actor, async (db) => {
      await db.$executeRaw`SELECT pg_advisory_xact_lock(${LONG_CHANGE_LOCK}::bigint)`;
      const { epoch: baseEpoch } = await db.policyState.findFirstOrThrow();
      const changeEpoch = baseEpoch + headroom;
      async function lockCatalog(): Promise<void> {
        // Every other change to the catalog now waits for this one, so no row of theirs is in its way.
        if ((await takeCatalogLock(db, "0")) >= changeEpoch) throw overtaken;
      }
      const own = { baseEpoch, changeEpoch, isLong: true, lockCatalog };
      const tx: CatalogChange = { ...ctx, db, inChange: true, ...own };
      const result = await work(tx);
      await lockCatalog();
      await publish(tx, changeEpoch);
      return result;
    });
  } catch (error) {
    if (error !== overtaken) throw error;
    return changeAtLength(ctx, work, headroom * 10);
  }
}

/**
 * - `brief` holds the catalog's lock throughout, so it can read and then write without a race.
 * - `urgent` is brief and takes authority away, so it passes the queue of other changes.
 * - `long` takes that lock only to publish, and until then runs beside the brief ones. It locks the
 *   rows that it reads, or reads them again after `lockCatalog`. Long changes run one at a time.
 */
export type Pace = "brief" | "urgent" | "long";

const MOST_TOOLS_WHEN_BRIEF = 50;

export function paceFor(tools: number, otherwise: Pace = "brief"): Pace {
  return tools > MOST_TOOLS_WHEN_BRIEF ? "long" : otherwise;
}

/** Changes sources, tools, versions, rules or agents. Within another such change, it joins it. */
export function changeCatalog<T>(
  ctx: ActorContext | CatalogChange,
  pace: Pace,
  work: (tx: CatalogChange) => Promise<T>,
): Promise<T> {
  if ("changeEpoch" in ctx) return work(ctx);
  if (pace === "long") return changeAtLength(ctx, work, HEADROOM);
  return changeBriefly(ctx, pace === "urgent" ? "urgentCatalog" : "catalog", work);
}

export interface AuditedChange {
  /** `noun.verb`. */
  action: string;
  subject: string;
  before?: unknown;
  after?: unknown;
}

export async function audit(tx: Change, ...changes: AuditedChange[]): Promise<void> {
  await tx.db.auditEntry.createMany({
    data: changes.map(({ action, subject, before, after }) => ({
      actor: tx.actor,
      action,
      subject,
      before: jsonColumn(before),
      after: jsonColumn(after),
    })),
  });
}

/** A value for a nullable JSON column. */
export function jsonColumn(value: unknown): Prisma.InputJsonValue | typeof Prisma.DbNull {
  return value === undefined || value === null ? Prisma.DbNull : (value as Prisma.InputJsonValue);
}
