import { randomBytes } from "node:crypto";
import { withClient } from "@/lib/platform/with-client";

export interface TestDatabase {
  name: string;
  url: string;
  drop(): Promise<void>;
}

export function serverUrl(): string {
  return process.env.TEST_DATABASE_URL as string;
}

/**
 * A database of its own on the tests' Postgres, in a zone that is not the process's. It is empty
 * unless it copies a `template`.
 */
export async function createDatabase(
  zone = "Asia/Tokyo",
  template = "template1",
): Promise<TestDatabase> {
  const name = `test_${randomBytes(8).toString("hex")}`;
  await withClient(serverUrl(), async (client) => {
    await client.query(`CREATE DATABASE ${name} TEMPLATE ${template}`);
    await client.query(`ALTER DATABASE ${name} SET TimeZone = '${zone}'`);
  });
  const url = new URL(serverUrl());
  url.pathname = `/${name}`;
  async function drop(): Promise<void> {
    await withClient(serverUrl(), (client) => client.query(`DROP DATABASE ${name} WITH (FORCE)`));
  }
  return { name, url: url.href, drop };
}

/** Has the tables already, and nothing else: no keys, and an installation id of its own. */
export async function createMigratedDatabase(): Promise<TestDatabase> {
  const database = await createDatabase(undefined, process.env.TEST_DATABASE_TEMPLATE);
  await withClient(database.url, (client) =>
    client.query("UPDATE policy_state SET installation = DEFAULT"),
  );
  return database;
}
