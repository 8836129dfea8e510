import { readdir, readFile } from "node:fs/promises";
import path from "node:path";
import { runMigrations } from "graphile-worker";
import type { ClientBase, Pool, PoolClient } from "pg";
import type { Logger } from "pino";
import { jobLogger } from "./jobs";
import { sha256 } from "./json";
import { packageRoot } from "./package-root";

/** The lock and table are Prisma's own, so `prisma migrate status` agrees with us. */
const PRISMA_LOCK = 72_707_369;
export const CREATE_LEDGER = `CREATE TABLE IF NOT EXISTS _prisma_migrations (
  id varchar(36) PRIMARY KEY, checksum varchar(64) NOT NULL, finished_at timestamptz,
  migration_name varchar(255) NOT NULL, logs text, rolled_back_at timestamptz,
  started_at timestamptz NOT NULL DEFAULT now(), applied_steps_count integer NOT NULL DEFAULT 0)`;

/** Applies prisma/migrations without Prisma's native engine, which is a download outside npm. */
export async function migrate(pool: Pool, log: Logger): Promise<void> {
  const client = await pool.connect();
  try {
    await client.query("SELECT pg_advisory_lock($1)", [PRISMA_LOCK]);
    await applyPending(client);
    await runMigrations({ pgPool: pool, logger: jobLogger(log) });
  } finally {
    // Ending the connection frees the lock and rolls back a migration that failed.
    client.release(true);
  }
}

/** Throws for a database that this release cannot serve. It needs the ledger's table. */
export async function pendingMigrations(client: ClientBase): Promise<string[]> {
  const known = await knownMigrations();
  const { rows } = await client.query<{ name: string }>(
    "SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL",
  );
  const applied = rows.map((row) => row.name);
  const newer = applied.find((name) => !known.includes(name));
  if (newer) {
    throw new Error(`A newer Toolcrib has migrated this database (${newer}). Upgrade this node.`);
  }
  return known.filter((one) => !applied.includes(one));
}

async function applyPending(client: PoolClient): Promise<void> {
  await client.query(CREATE_LEDGER);
  for (const name of await pendingMigrations(client)) {
    await client.query("BEGIN");
    await applyMigration(client, name);
    await client.query("COMMIT");
  }
}

function migrationsFolder(): string {
  return path.join(packageRoot(), "prisma", "migrations");
}

export async function knownMigrations(): Promise<string[]> {
  return (await readdir(migrationsFolder())).filter((name) => /^\d/.test(name)).sort();
}

/** Runs and records one migration, in the caller's transaction. */
export async function applyMigration(client: ClientBase, name: string): Promise<void> {
  const sql = await readFile(path.join(migrationsFolder(), name, "migration.sql"), "utf8");
  await client.query(sql);
  await client.query(
    `INSERT INTO _prisma_migrations (id, checksum, migration_name, finished_at, applied_steps_count)
     VALUES (gen_random_uuid(), $1, $2, now(), 1)`,
    [sha256(sql), name],
  );
}
