import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { newDataDir } from "@/test/support/real-node";
import { startTestNode } from "@/test/support/test-node";
import { startDemo } from "./demo";

const dataDir = newDataDir();
let node;
let demo;

beforeAll(async () => {
  node = await startTestNode(async (toolcribUrl) => {
    demo = await startDemo({ dataDir, toolcribUrl });
    for (const [name, value] of Object.entries(demo.env)) vi.stubEnv(name, value);
    return demo.env;
  });
});
afterAll(async () => {
  await node.stop();
  await demo.stop();
  rmSync(dataDir, { recursive: true });
});

const listed = async (route: string) => (await node.admin.ok("GET", route)).items;

test("a seeding that was cut short is finished, around what its user did meanwhile", async () => {
  // The database refuses the third sample run, which ends the start there.
  const cut =
    "ALTER TABLE runs ADD CONSTRAINT cut CHECK (tenant_id = 'acme' OR agent = 'collections')";
  await node.ctx.pool.query(cut);
  await expect(demo.load()).rejects.toThrow();
  await node.ctx.pool.query("ALTER TABLE runs DROP CONSTRAINT cut");
  expect(await listed("runs")).toHaveLength(2);
  await node.admin.ok("PUT", "tenants/globex/users/support-1", { suspended: true });

  expect(await demo.load()).toEqual({ serviceKey: expect.any(String), curl: expect.any(String) });
  expect(await listed("datasets")).toMatchObject([{ name: "billing" }]);
  expect(await listed("runs?agent=collections")).toHaveLength(1);
  expect(await listed("keys")).toHaveLength(2);
  expect(await listed("directory?tenant=globex&user=support-1")).toMatchObject([
    { facts: { suspended: true } },
  ]);
});

test("a later start undoes nothing, and needs none of the first keys", async () => {
  const { admin, ctx } = node;
  await admin.ok("PUT", "tenants/acme/users/support-1", { roles: [], suspended: true });
  await admin.ok("DELETE", "tenants/globex");
  await admin.ok("DELETE", "datasets/billing");
  expect(await demo.load()).toEqual({ serviceKey: expect.any(String), curl: undefined });

  // The admin key is the oldest, so it goes last.
  for (const { id } of await listed("keys")) await admin.ok("DELETE", `keys/${id}`);
  const state = () =>
    Promise.all([
      ctx.db.directoryRecord.findMany(),
      ctx.db.apiKey.findMany(),
      ctx.db.run.count(),
      ctx.db.auditEntry.count(),
    ]);
  const before = await state();
  expect(await demo.load()).toEqual({ serviceKey: undefined, curl: undefined });
  expect(await state()).toEqual(before);
  expect(await ctx.db.evalDataset.count()).toBe(0);
  expect(await ctx.db.directoryRecord.count()).toBe(8);
});
