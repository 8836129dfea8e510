import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { readConfig } from "@/lib/platform/config";
import { discoveryKeyOf } from "@/lib/platform/keyring";
import { createDatabase } from "@/test/support/database";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { postgres, secret } from "./database";

let node: TestNode;
beforeAll(async () => {
  node = await startTestNode({ TOOLCRIB_SECRET: "right" });
});
afterAll(() => node.stop());

const settings = (env = {}) => readConfig({ DATABASE_URL: node.ctx.config.DATABASE_URL, ...env });
const discovery = (of: string) => ({
  TOOLCRIB_ROLE: "discovery",
  TOOLCRIB_DISCOVERY_KEY: discoveryKeyOf(of),
});

test.each([
  { TOOLCRIB_SECRET: "right" },
  { TOOLCRIB_SECRET: "new", TOOLCRIB_PREVIOUS_SECRET: "right" },
  discovery("right"),
])("accepts what opens the database: %o", async (env) => {
  expect((await secret(settings(env))).status).toBe("ok");
});

test.each([
  [{ TOOLCRIB_SECRET: "wrong" }, "TOOLCRIB_SECRET is not this database's"],
  [{ TOOLCRIB_SECRET: "new", TOOLCRIB_PREVIOUS_SECRET: "wrong" }, "is not this database's"],
  [discovery("wrong"), "TOOLCRIB_DISCOVERY_KEY is not this database's"],
  [{ TOOLCRIB_DATA_DIR: "no-such-folder" }, "Set TOOLCRIB_SECRET"],
])("refuses what a start would: %o", async (env, message) => {
  await expect(secret(settings(env))).rejects.toThrow(message);
});

test("takes any secret for an empty database", async () => {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  const config = readConfig({ DATABASE_URL: url, TOOLCRIB_SECRET: "any" });
  expect([(await secret(config)).status, (await postgres(config)).status]).toEqual(["ok", "ok"]);
});

test("says that a start would migrate, and refuses a newer release's database", async () => {
  const rename = (from: string, to: string) =>
    node.ctx.pool.query(
      "UPDATE _prisma_migrations SET migration_name = $2 WHERE migration_name = $1",
      [from, to],
    );
  expect((await postgres(settings())).detail).not.toContain("migrate");
  await rename("0003_inbox", "0001_initial");
  expect((await postgres(settings())).detail).toContain("A start will migrate it");
  await rename("0001_initial", "9999_future");
  await expect(postgres(settings())).rejects.toThrow("A newer Toolcrib");
});
