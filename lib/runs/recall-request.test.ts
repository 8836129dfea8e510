import { afterAll, beforeAll, expect, test } from "vitest";
import { applyRetention } from "@/lib/worker/retention";
import { outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;

beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
  await node.admin.addSource("orders", ordersSource(backend.url));
  await node.admin.patchTool("orders.createOrder", { access: { roles: ["lead"] } });
});
afterAll(() => node.stop().then(backend.close));

const record = (user, facts) => node.admin.ok("PUT", `tenants/tenant-a/users/${user}`, facts);
const recall = (run) => node.admin.ok("GET", `runs/${run.id}/request`);
const preview = (request) => node.admin.ok("POST", "snapshots/preview", request);

test.each([
  ["claimed nothing", {}, 2],
  ["claimed fewer roles than the user has now", { roles: ["clerk"] }, 1],
  ["claimed a role that the directory then withheld", { roles: ["clerk", "lead"] }, 2],
])("a run that %s is previewed as a real one starts today", async (userId, claims, count) => {
  const start = () => node.admin.startRun({ userId, ...claims }, { context: { shift: "night" } });
  await record(userId, { roles: ["clerk"] });
  const old = await start();
  await record(userId, { roles: ["clerk", "lead"] });

  const { request, ...doubts } = await recall(old);
  expect(request).toMatchObject({ context: { shift: "night" } });
  expect(doubts).toEqual({ claimsInferred: false, inputsErased: false });
  const { snapshotId } = await start();
  expect(await preview(request)).toMatchObject({ snapshotId, eligibleCount: count });
});

test("of a run from an earlier release, only what the directory lacks counts as claimed", async () => {
  await record("old", { roles: ["clerk"] });
  const run = await node.admin.startRun({ userId: "old", scopes: ["orders"] });
  await node.ctx.pool.query("UPDATE runs SET claimed = NULL WHERE id = $1", [run.id]);
  await record("old", { roles: ["lead"] });

  const { request, claimsInferred } = await recall(run);
  expect(claimsInferred).toBe(true);
  expect(request.principal).toEqual({ tenantId: "tenant-a", userId: "old", scopes: ["orders"] });
  expect((await preview(request)).eligibleCount).toBe(2);
});

test("says when the context is gone, and shows it to operators only", async () => {
  const run = await node.admin.startRun({}, { context: { shift: "night" } });
  const { key } = await node.admin.ok("POST", "keys", { kind: "service", name: "Product" });
  expect(outcomeOf(await node.as(key).send("GET", `runs/${run.id}/request`))).toBe("403 forbidden");
  expect(outcomeOf(await node.admin.send("GET", "runs/run_none/request"))).toBe("404 not_found");

  await node.ctx.db.run.update({
    where: { id: run.id },
    data: { createdAt: new Date(0), expiresAt: new Date(Date.now() - 1000) },
  });
  await applyRetention(node.ctx);
  const { request, inputsErased } = await recall(run);
  expect([request.context, inputsErased]).toEqual([{}, true]);
});
