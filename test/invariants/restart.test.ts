import { expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { createMigratedDatabase } from "@/test/support/database";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

async function restartable() {
  const database = await createMigratedDatabase();
  const start = () => startTestNode({ DATABASE_URL: database.url });
  const held = {
    node: await start(),
    async restart(whileStopped = () => {}) {
      await held.node.stop();
      whileStopped();
      held.node = await start();
    },
  };
  onTestFinished(() => held.node.stop().then(database.drop));
  return held;
}

test("9: a node with nothing but Postgres answers as the one before it did", async () => {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  const held = await restartable();
  const { admin } = held.node;
  await admin.addSource("orders", ordersSource(backend.url));
  await admin.patchTool("orders.getOrder", { card: { phrases: ["where is my parcel"] } });
  const { id, token } = await admin.startRun();
  await admin.patchTool("orders.getOrder", { allowIf: 'arguments.id != "closed"' });

  async function answers() {
    const asRun = held.node.as(token);
    const call = (tool, args, idempotencyKey?) =>
      asRun.send("POST", `runs/${id}/calls`, { tool, arguments: args, idempotencyKey });
    return {
      found: await asRun.ok("POST", `runs/${id}/search`, { query: "where is my parcel" }),
      refused: outcomeOf(await call("orders.getOrder", { id: "closed" })),
      written: (await call("orders.createOrder", { body: {} }, "once")).body.callId,
    };
  }
  const before = await answers();
  expect(before).toMatchObject({
    found: { tools: [{ id: "orders.getOrder" }] },
    refused: "403 not_authorized",
  });
  await held.restart();
  expect(await answers()).toEqual(before);
  expect(backend.requests).toHaveLength(1);
});

test("10: a node starts and searches while twenty backends hang", async () => {
  const backend = await startMcpBackend([{ name: "weigh", description: "Weigh a crate" }]);
  onTestFinished(backend.close);
  const held = await restartable();
  const timeoutMs = 300_000;
  for (let count = 0; count < 20; count++) {
    await held.node.admin.addSource(`s${count}`, { type: "mcp", url: backend.url, timeoutMs });
  }

  let hanging = 0;
  await held.restart(() => {
    backend.intercept = () => ++hanging > 0;
  });
  const { admin } = held.node;
  for (let count = 0; count < 20; count++) await admin.ok("POST", `sources/s${count}/sync`);
  await expect.poll(() => hanging, EVENTUALLY).toBeGreaterThanOrEqual(20);
  expect((await admin.send("GET", "/api/health")).status).toBe(200);
  const run = await admin.startRun();
  expect((await run.search("weigh a crate", { limit: 20 })).body.tools).toHaveLength(20);
});
