import { rmSync } from "node:fs";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { createClient } from "@/lib/client/client";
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

test("the samples leave a call waiting for each kind of approver, and one that its user confirmed", async () => {
  expect(await listed("approvals?status=pending")).toMatchObject([
    { toolId: "billing.subscriptions_cancel", approver: "operator" },
    { toolId: "support.send_message", approver: "user" },
  ]);
  expect(await listed("calls?tool=support.send_message&outcome=ok")).toHaveLength(1);
});

test("each user sees their own calendar, and the last connects through the example's pages", async () => {
  const client = createClient({ url: node.url, key: (await demo.load()).serviceKey });
  const whoami = async (principal) =>
    (await (await client.startRun({ principal })).call("calendar.whoami")).result.structuredContent;
  expect(await whoami({ tenantId: "globex", userId: "finance-1" })).toEqual({
    account: "finance-1 of globex",
    region: "eu",
  });

  const user = { tenantId: "acme", userId: "support-1" };
  const next = async (url, init = {}) =>
    (await fetch(url, { ...init, redirect: "manual" })).headers.get("location");
  const form = (name) => ({
    method: "POST",
    body: new URLSearchParams({ user: name, answer: "allow" }),
  });
  async function connect(confirmedAs) {
    const consent = await next((await client.connections.link("calendar", user)).connectUrl);
    const confirmUrl = await next(await next(consent, form("support-1 of acme")));
    return (await fetch(confirmUrl, form(confirmedAs))).text();
  }
  expect(await connect("admin-1 of acme")).toContain("Nothing was connected");
  await expect(whoami(user)).rejects.toMatchObject({ code: "connection_required" });
  expect(await connect("support-1 of acme")).toContain("<h1>Connected");
  expect(await whoami(user)).toEqual({ account: "support-1 of acme", region: "us" });
});

test("a later start undoes nothing, and needs none of the first keys", async () => {
  const { admin, ctx } = node;
  await admin.ok("PUT", "tenants/acme/users/support-1", { roles: [], suspended: true });
  await admin.ok("DELETE", "tenants/globex");
  await admin.ok("DELETE", "datasets/billing");
  await admin.ok("DELETE", "sources/calendar/connections/acme/admin-1");
  expect(await demo.load()).toEqual({ serviceKey: expect.any(String), curl: undefined });
  expect(await listed("sources/calendar/connections?tenant=acme&user=admin-1")).toEqual([]);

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
