import { PassThrough } from "node:stream";
import { PrismaPg } from "@prisma/adapter-pg";
import { expect, onTestFinished, test } from "vitest";
import { readBackup } from "@/lib/platform/backup/read-backup";
import { restoreBackup } from "@/lib/platform/backup/restore-backup";
import { writeBackup } from "@/lib/platform/backup/write-backup";
import { readConfig } from "@/lib/platform/config";
import { PrismaClient } from "@/lib/platform/generated/client";
import { applyMigration, CREATE_LEDGER, knownMigrations } from "@/lib/platform/migrate";
import { openPlatform } from "@/lib/platform/platform";
import { withClient } from "@/lib/platform/with-client";
import { createDatabase } from "../support/database";

const WINTER = new Date("2031-01-15T12:00:00Z");
const SUMMER = new Date("2031-07-15T12:00:00Z");

async function newDatabase(zone) {
  const { url, drop } = await createDatabase(zone);
  onTestFinished(drop);
  return url;
}

/** A database as Prisma and `pg` left it while their sessions were in its own zone. */
async function olderDatabase(zone) {
  const url = await newDatabase(zone);
  await withClient(url, async (client) => {
    await client.query(CREATE_LEDGER);
    for (const name of await knownMigrations())
      if (name < "0006") await applyMigration(client, name);
    await client.query(
      `INSERT INTO activity_counts VALUES (300, $1, 'search', 'ok', false, 0, 1, 0, 0)`,
      [SUMMER],
    );
  });
  const db = new PrismaClient({ adapter: new PrismaPg({ connectionString: url }) });
  // Today's model has columns that this database lacks.
  const createdAt = new Date();
  await db.$executeRaw`
    INSERT INTO api_keys (id, kind, name, hash, hint, created_at, expires_at, revoked_at)
    VALUES ('key', 'admin', 'first', '', '', ${createdAt}, ${WINTER}, ${SUMMER})`;
  await db.inboxDecision.create({ data: { itemId: "item", until: SUMMER } });
  await db.$disconnect();
  return { url, written: [createdAt, WINTER, SUMMER, SUMMER, SUMMER] };
}

/** Migrates, and reads each time through both drivers. */
async function expectTimes(url, written) {
  const ctx = await openPlatform(readConfig({ DATABASE_URL: url, TOOLCRIB_SECRET: "test-secret" }));
  onTestFinished(ctx.close);
  const { createdAt, expiresAt, revokedAt } = await ctx.db.apiKey.findFirstOrThrow();
  const { until } = await ctx.db.inboxDecision.findFirstOrThrow();
  const { start } = await ctx.db.activityCount.findFirstOrThrow();
  expect([createdAt, expiresAt, revokedAt, until, start]).toEqual(written);
  const { rows } = await ctx.pool.query({
    text: "SELECT created_at, expires_at, revoked_at, until, start FROM api_keys, inbox_decisions, activity_counts",
    rowMode: "array",
  });
  expect(rows).toEqual([written]);
}

test.each(["America/New_York", "Europe/London"])(
  "times stored in %s read as they were meant",
  async (zone) => {
    const { url, written } = await olderDatabase(zone);
    await expectTimes(url, written);
  },
);

test("times stored in UTC stay as they are in a database whose settings have changed since", async () => {
  const { url, written } = await olderDatabase("UTC");
  const alter = `ALTER DATABASE ${new URL(url).pathname.slice(1)} SET`;
  await withClient(url, (client) =>
    client.query(`${alter} TimeZone = 'Asia/Tokyo'; ${alter} DateStyle = German`),
  );
  await expectTimes(url, written);
});

test("a backup made in one zone is restored in another", async () => {
  const { url, written } = await olderDatabase("America/New_York");
  const sql = (text) => withClient(url, (client) => client.query(text));
  await sql("INSERT INTO wrapped_keys VALUES ('data', 'only for the header')");
  const target = await newDatabase("Asia/Tokyo");
  const stream = new PassThrough();
  await Promise.all([
    writeBackup(url, stream),
    readBackup(stream).then((backup) => restoreBackup(target, backup)),
  ]);
  await withClient(target, (client) => client.query("DELETE FROM wrapped_keys"));
  await expectTimes(target, written);
});
