import { pipeline } from "node:stream/promises";
import pg, { type Client } from "pg";
import copy from "pg-copy-streams";
import { Failure } from "../errors";
import { unwraps } from "../keyring";
import { applyMigration, CREATE_LEDGER, knownMigrations } from "../migrate";
import { withClient } from "../with-client";
import { type BackupSummary, copyTarget, type Header } from "./format";
import { withTimesInUtc } from "./older-times";
import type { Backup } from "./read-backup";

const FOREIGN_KEYS = `
  SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname) AS drop,
    format('ALTER TABLE %s ADD CONSTRAINT %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) AS add
  FROM pg_constraint WHERE contype = 'f' AND connamespace = current_schema()::regnamespace`;

/** Refuses a backup that this version, with this secret, could restore but never open. */
export async function checkRestorable(header: Header, secret: string | undefined): Promise<void> {
  const known = await knownMigrations();
  if (header.migrations.some((name) => !known.includes(name))) {
    throw new Failure("invalid_request", "A newer Toolcrib made this backup. Upgrade first.");
  }
  if (!secret || !unwraps(secret, Buffer.from(header.wrappedKey, "base64"))) {
    throw new Failure(
      "invalid_request",
      "Set TOOLCRIB_SECRET to the secret in use when this backup was made. If Toolcrib chose it, it is in the file `secret` of that data folder.",
    );
  }
}

async function checkEmpty(client: Client): Promise<void> {
  const tables = await client.query("SELECT FROM pg_tables WHERE schemaname = current_schema()");
  if (tables.rowCount === 0) return;
  throw new Failure(
    "conflict",
    "This database is not empty, and a restore overwrites nothing. Name a new TOOLCRIB_DATA_DIR or an empty DATABASE_URL.",
  );
}

async function loadTables(client: Client, backup: Backup): Promise<number> {
  let rows = 0;
  for (const table of backup.header.tables) {
    // Migrations seed some tables.
    await client.query(`TRUNCATE ${pg.escapeIdentifier(table.name)}`);
    const sink = client.query(copy.from(`COPY ${copyTarget(table)} FROM STDIN`));
    await pipeline(backup.nextTable(), sink);
    rows += sink.rowCount;
  }
  return rows;
}

/** Fills an empty database in one transaction, so a failure leaves it empty. */
export function restoreBackup(databaseUrl: string, backup: Backup): Promise<BackupSummary> {
  const { createdAt, migrations, tables, sequences } = backup.header;
  return withClient(databaseUrl, async (client) => {
    await client.query("BEGIN");
    await checkEmpty(client);
    await client.query(CREATE_LEDGER);
    for (const name of migrations) await applyMigration(client, name);

    // Without foreign keys, tables load in any order. Adding them again checks every row.
    const { rows: foreignKeys } = await client.query<{ drop: string; add: string }>(FOREIGN_KEYS);
    for (const key of foreignKeys) await client.query(key.drop);
    const rows = await withTimesInUtc(client, migrations, () => loadTables(client, backup));
    await backup.verifyEnd();
    for (const key of foreignKeys) await client.query(key.add);

    for (const { name, value } of sequences) {
      await client.query("SELECT setval($1, $2)", [pg.escapeIdentifier(name), value]);
    }
    await client.query("COMMIT");
    await client.query("ANALYZE");
    return { createdAt, tables: tables.length, rows };
  });
}
