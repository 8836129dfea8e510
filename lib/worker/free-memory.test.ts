import { setImmediate as nextTurn } from "node:timers/promises";
import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { afterAll, afterEach, beforeAll, expect, test, vi } from "vitest";
import { currentMirror } from "@/lib/catalog/mirror";
import { recallVersions, unendedVersions } from "@/lib/catalog/old-versions";
import { liveIndex } from "@/lib/discovery/live/live-index";
import { IDLE_MS } from "@/lib/platform/cache";
import { beginRequest } from "@/lib/platform/request";
import { enterRun } from "@/lib/runs/run-context";
import { getRun } from "@/lib/runs/run-store";
import { outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { freeMemory } from "./free-memory";

setFlagsFromString("--expose-gc");
const collectGarbage = runInNewContext("gc");

let node: TestNode;
let backend: Awaited<ReturnType<typeof startHttpBackend>>;
beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
});
afterEach(() => vi.restoreAllMocks());
afterAll(() => node.stop().then(backend.close));

const mirrorNow = async () => currentMirror(await beginRequest(node.ctx));

/** Gives `<source>.getOrder` a new version, and deprecates the last. */
function reword(source: string, summary: string) {
  const config = ordersSource(backend.url);
  config.spec.paths["/orders"].get.summary = summary;
  return node.admin.addSource(source, config);
}

/** The numbers of the versions that are left once every run has been idle for long. */
async function heldAfterIdling(source: string) {
  const mirror = await mirrorNow();
  liveIndex(node.ctx).members.clear();
  const later = Date.now() + IDLE_MS + 1;
  await freeMemory(node.ctx, later);
  await nextTurn();
  collectGarbage();
  await freeMemory(node.ctx, later);
  return mirror.tools.get(`${source}.getOrder`)?.versions.map(({ number }) => number);
}

test("old versions leave the mirror and the index, and come back for a run that holds them", async () => {
  await reword("shop", "Get an order");
  const run = await node.admin.startRun();
  const found = (await run.search("get an order")).body;
  const eligible = await run.eligible();
  for (const summary of ["Get one order", "Fetch an order"]) await reword("shop", summary);

  expect(await heldAfterIdling("shop")).toEqual([3]);
  const mirror = await mirrorNow();
  expect(new Set(liveIndex(node.ctx).entries.keys())).toEqual(new Set(mirror.versions));
  const unended = await unendedVersions(node.ctx, mirror, mirror.tools.get("shop.getOrder"));
  expect(unended.map(({ number }) => number).sort()).toEqual([1, 2, 3]);

  expect((await run.search("get an order")).body).toEqual(found);
  expect(await run.eligible()).toEqual(eligible);
  expect(outcomeOf(await run.call("shop.getOrder", { id: "7" }))).toBe("200 ok");
});

test("a version that is revoked while it is out of memory is refused as revoked", async () => {
  await reword("late", "Get an order");
  const run = await node.admin.startRun();
  await reword("late", "Get one order");
  expect(await heldAfterIdling("late")).toEqual([2]);

  await node.admin.ok("POST", "tools/late.getOrder/versions/1/revoke", { reason: "faulty" });

  expect(outcomeOf(await run.call("late.getOrder", { id: "7" }))).toBe("409 tool_version_revoked");
});

test("a revocation is not missed by a version that is on its way back", async () => {
  await reword("race", "Get an order");
  await reword("race", "Get one order");
  expect(await heldAfterIdling("race")).toEqual([2]);
  const mirror = await mirrorNow();
  const tool = mirror.tools.get("race.getOrder");
  const query = vi.fn((text, values) => node.ctx.pool.query(text, values));
  query.mockImplementationOnce(async (text, values) => {
    const deprecated = await node.ctx.pool.query(text, values);
    await node.admin.ok("POST", "tools/race.getOrder/versions/1/revoke", { reason: "faulty" });
    await mirrorNow();
    return deprecated;
  });

  await recallVersions({ ...node.ctx, pool: { query } }, mirror, [{ tool, number: 1 }]);

  expect(tool.versions[0]).toMatchObject({ number: 1, status: "revoked" });
});

test("nor is one that a sync has published and not yet moved into place", async () => {
  await reword("staged", "Get an order");
  await reword("staged", "Get one order");
  expect(await heldAfterIdling("staged")).toEqual([2]);
  const mirror = await mirrorNow();
  const tool = mirror.tools.get("staged.getOrder");
  const listed = { listedSideEffect: "read", catchAll: false, activeVersion: 2 } as const;
  const retired = { 1: { status: "revoked", reason: "source_changed" } };
  await node.ctx.db.stagedTool.create({
    data: { toolId: tool.id, epoch: tool.epoch, ...listed, retired },
  });

  await recallVersions(node.ctx, mirror, [{ tool, number: 1 }]);

  expect(tool.versions[0]).toMatchObject({ number: 1, status: "revoked" });
});

test("a request in flight keeps its versions, however long it takes", async () => {
  await reword("slow", "Get an order");
  const { id } = await node.admin.startRun();
  const inFlight = await enterRun(await beginRequest(node.ctx), await getRun(node.ctx, id));
  await reword("slow", "Get one order");

  expect(await heldAfterIdling("slow")).toEqual([1, 2]);
  expect(inFlight.run.id).toBe(id);
});

test("a rule that is out of use leaves the mirror, and still explains an old run", async () => {
  await reword("ruled", "Get an order");
  await node.admin.patchTool("ruled.getOrder", { access: { roles: ["clerk"] } });
  const run = await node.admin.startRun();
  await node.admin.patchTool("ruled.getOrder", { access: null });

  expect([...(await mirrorNow()).rules.values()]).toEqual([{ everyone: true }]);
  const { exclusions } = await node.admin.ok("GET", `runs/${run.id}/explain?tool=ruled.getOrder`);
  expect(exclusions).toMatchObject([{ conditions: [{ field: "roles", expected: ["clerk"] }] }]);

  await node.admin.patchTool("ruled.getOrder", { access: { roles: ["clerk"] } });
  const clerk = await node.admin.startRun({ roles: ["clerk"] });
  expect(clerk.eligibleCount).toBe(run.eligibleCount + 1);
});
