import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import pino from "pino";
import { readConfig } from "@/lib/platform/config";
import { knownMigrations, migrate } from "@/lib/platform/migrate";
import { openPool } from "@/lib/platform/platform";
import { withClient } from "@/lib/platform/with-client";
import { createDatabase, serverUrl } from "./database";

/** Named for what made it, since checkouts of different commits may share one Postgres. */
async function templateName(): Promise<string> {
  const files = [
    ...(await knownMigrations()).map((name) => `prisma/migrations/${name}/migration.sql`),
    "lib/platform/migrate.ts",
    "node_modules/graphile-worker/package.json",
  ];
  const hash = createHash("sha256");
  for (const file of files) hash.update(`\0${file}\0`).update(readFileSync(file));
  return `template_${hash.digest("hex").slice(0, 24)}`;
}

/** Migrates one database for the others to copy, unless it is there already, and names it. */
export async function provideTemplate(): Promise<string> {
  const name = await templateName();
  await withClient(serverUrl(), async (client) => {
    await client.query("SELECT pg_advisory_lock(hashtext($1))", [name]);
    const found = await client.query("SELECT FROM pg_database WHERE datname = $1", [name]);
    if (found.rowCount) return;
    // Built aside and renamed, so that an interrupted run leaves no half-made template.
    const partial = await createDatabase();
    const log = pino({ level: "silent" });
    const pool = openPool(readConfig({ DATABASE_URL: partial.url }), log, 2);
    await migrate(pool, log).finally(() => pool.end());
    // Postgres will not copy a database while anyone is connected to it.
    await client.query(`ALTER DATABASE ${partial.name} ALLOW_CONNECTIONS false`);
    await client.query(`ALTER DATABASE ${partial.name} RENAME TO ${name}`);
  });
  return name;
}
