import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { findMeilisearch, startMeilisearch } from "@/lib/platform/embedded/meilisearch";
import { startPostgres } from "@/lib/platform/embedded/postgres";
import { withClient } from "@/lib/platform/with-client";
import { build } from "../scripts/build.js";
import { provideTemplate } from "./support/template-database";

const say = console.error;

/** It serves every worker's nodes at once, and is thrown away, so nothing need reach the disk. */
const POSTGRES_SETTINGS = ["max_connections = 400", "fsync = off", "full_page_writes = off"];

async function provideDatabase(dataDir) {
  if (process.env.TEST_DATABASE_URL) return undefined;
  const first = await startPostgres(dataDir, say);
  await withClient(first.url, async (client) => {
    for (const setting of POSTGRES_SETTINGS) await client.query(`ALTER SYSTEM SET ${setting}`);
  });
  await first.stop();
  const postgres = await startPostgres(dataDir, say);
  process.env.TEST_DATABASE_URL = postgres.url;
  return postgres;
}

async function provideMeilisearch(dataDir) {
  if (process.env.TEST_MEILISEARCH_URL) return undefined;
  const program = await findMeilisearch(say);
  if (!program) {
    throw new Error(
      "The tests need Meilisearch. Put `meilisearch` or `micromamba` on PATH, or set TEST_MEILISEARCH_URL.",
    );
  }
  const meilisearch = await startMeilisearch({ program, dataDir, say, open: true });
  process.env.TEST_MEILISEARCH_URL = meilisearch.url;
  return meilisearch;
}

/** Gives every test the two servers, a migrated database to copy, and the built entries and client. */
export default async function setup() {
  // In UTC, a time that loses its zone goes unnoticed.
  process.env.TZ = "America/St_Johns";
  if (existsSync(".env.test")) process.loadEnvFile(".env.test");
  await build(["entries", "client"]).catch((error) => {
    if (process.env.CI) throw error;
    console.warn(`A part did not build, so tests that run it will fail. ${error.message}`);
  });
  const dataDir = mkdtempSync(path.join(tmpdir(), "toolcrib-test-"));
  const servers = await Promise.all([provideDatabase(dataDir), provideMeilisearch(dataDir)]);
  process.env.TEST_DATABASE_TEMPLATE = await provideTemplate();
  return async () => {
    await Promise.all(servers.map((server) => server?.stop()));
    rmSync(dataDir, { recursive: true, force: true });
  };
}
