import type { Writable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import type { Client } from "pg";
import copy from "pg-copy-streams";
import { storedDataKey } from "../keyring";
import { withClient } from "../with-client";
import { type BackupSummary, copyTarget, type Header } from "./format";

const TABLES = `
  SELECT table_name AS name, array_agg(column_name::text ORDER BY ordinal_position) AS columns
  FROM information_schema.columns JOIN information_schema.tables USING (table_schema, table_name)
  WHERE table_schema = current_schema() AND table_type = 'BASE TABLE' AND is_generated = 'NEVER'
    AND table_name <> '_prisma_migrations'
  GROUP BY table_name ORDER BY table_name`;
const SEQUENCES = `
  SELECT sequencename AS name, last_value::text AS value FROM pg_sequences
  WHERE schemaname = current_schema() AND last_value IS NOT NULL`;
const MIGRATIONS = `
  SELECT migration_name AS name FROM _prisma_migrations WHERE finished_at IS NOT NULL ORDER BY 1`;

async function describe(client: Client): Promise<Header> {
  const { rows: tables } = await client.query<Header["tables"][number]>(TABLES);
  const key = await storedDataKey(client);
  if (!key)
    throw new Error("No Toolcrib has run on this database, so there is nothing to back up.");
  return {
    toolcribBackup: 1,
    createdAt: new Date().toISOString(),
    migrations: (await client.query<{ name: string }>(MIGRATIONS)).rows.map((row) => row.name),
    wrappedKey: key.toString("base64"),
    tables,
    sequences: (await client.query<Header["sequences"][number]>(SEQUENCES)).rows,
  };
}

/** Writes the database as of one instant, while nodes go on serving. */
export function writeBackup(databaseUrl: string, output: Writable): Promise<BackupSummary> {
  return withClient(databaseUrl, async (client) => {
    await client.query("BEGIN ISOLATION LEVEL REPEATABLE READ READ ONLY");
    // Dates are then written in the one style that every server reads alike.
    await client.query("SET LOCAL DateStyle = ISO");
    const header = await describe(client);
    let rows = 0;

    async function* lines(): AsyncGenerator<string> {
      yield `${JSON.stringify(header)}\n`;
      for (const table of header.tables) {
        const text = client.query(copy.to(`COPY ${copyTarget(table)} TO STDOUT`));
        for await (const piece of text.setEncoding("utf8")) yield `${JSON.stringify(piece)}\n`;
        yield "null\n";
        rows += text.rowCount;
      }
    }

    await pipeline(lines, createGzip(), output);
    return { createdAt: header.createdAt, tables: header.tables.length, rows };
  });
}
