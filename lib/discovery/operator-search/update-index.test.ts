import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { readKept } from "@/lib/platform/embedded/data-folder";
import { findMeilisearch, startMeilisearch } from "@/lib/platform/embedded/meilisearch";
import { pidOf } from "@/lib/platform/embedded/process-mark";
import { canonicalJson, sha256 } from "@/lib/platform/json";
import { EVENTUALLY } from "@/test/support/api";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";
import { compareIndex } from "./compare-index";
import { completed, connect } from "./connection";
import { SETTINGS, tokenOf } from "./index-record";
import { MARK_KEY } from "./mark";
import { reconcileIndex } from "./reconcile-index";
import { updateIndex } from "./update-index";

const AGREEING = { status: "compared", records: 4, missing: [], stale: [], orphaned: [] };

let node;
const search = () => node.admin.ok("GET", "tool-search?q=parcel");
const health = () => node.admin.ok("GET", "/api/health");
const becomes = (toolIndex) => expect.poll(health, EVENTUALLY).toMatchObject({ toolIndex });

describe("with a Meilisearch of its own", () => {
  const dataDir = mkdtempSync(path.join(tmpdir(), "toolcrib-index-"));
  const pid = () => pidOf(readKept(dataDir, "meilisearch.pid"));
  const openAlerts = () => node.ctx.db.alert.findMany({ where: { resolvedAt: null } });
  let server;
  let connection;
  const markAt = (epoch) =>
    completed(connection.index.updateDocuments([{ key: MARK_KEY, epoch }], { primaryKey: "key" }));

  beforeAll(async () => {
    const say = () => undefined;
    server = await startMeilisearch({ program: await findMeilisearch(say), dataDir, say });
    node = await startTestNode({ MEILISEARCH_URL: server.url, MEILISEARCH_KEY: server.key });
    connection = connect(node.ctx, "work");
    // Left to its schedule, reconciliation could mend a fault before a test has looked at it.
    await node.ctx.pool.query(
      `INSERT INTO graphile_worker._private_known_crontabs (identifier, known_since, last_execution)
       VALUES ('reconcileIndex', now(), '2999-01-01')
       ON CONFLICT (identifier) DO UPDATE SET last_execution = excluded.last_execution`,
    );
    await node.admin.addSource("shop", sourceOf(SHOP));
  });
  afterAll(async () => {
    await node.stop();
    await server.stop();
    rmSync(dataDir, { recursive: true });
  });

  it("does not take a change that is on its way for a disagreement", async () => {
    await node.admin.patchTool("shop.createRefund", { enabled: false });
    expect(await compareIndex(node.ctx)).toEqual(AGREEING);
  });

  it("names what disagrees, raises an alert, mends it and then closes the alert", async () => {
    const { index } = connection;
    await completed(index.deleteDocument(tokenOf("shop.createRefund")));
    await completed(
      index.updateDocuments([
        { key: tokenOf("shop.invoices/list"), digest: "another" },
        { key: tokenOf("shop.invoices/void"), version: 7 },
        { key: tokenOf("gone.tool"), id: "gone.tool" },
      ]),
    );
    expect(await compareIndex(node.ctx)).toEqual({
      ...AGREEING,
      missing: ["shop.createRefund"],
      stale: expect.arrayContaining(["shop.invoices/list", "shop.invoices/void"]),
      orphaned: ["gone.tool"],
    });
    await reconcileIndex(node.ctx);
    expect(await openAlerts()).toMatchObject([
      { kind: "index_mismatch", message: expect.stringContaining("1 missing, 2 stale, 1 orphan") },
    ]);
    await reconcileIndex(node.ctx);
    expect(await compareIndex(node.ctx)).toEqual(AGREEING);
    expect(await openAlerts()).toEqual([]);
  });

  it.each([
    ["a later state of the database", () => markAt(1_000_000)],
    [
      "an earlier release",
      () =>
        completed(
          connection.index.updateDocuments([
            { key: MARK_KEY, layout: sha256(canonicalJson([1, SETTINGS])) },
            { key: tokenOf("shop.invoices/list"), digest: "as that release wrote it" },
          ]),
        ),
    ],
    [
      "a write to a deleted index",
      () => completed(connection.index.delete()).then(() => markAt(1)),
    ],
  ])("builds anew an index left by %s", async (_, spoil) => {
    await spoil();
    await node.admin.patchTool("shop.createRefund", { card: { job: crypto.randomUUID() } });
    await updateIndex(node.ctx);
    expect(await compareIndex(node.ctx)).toEqual(AGREEING);
    expect(await search()).toMatchObject({ index: "ready", total: 1 });
  });

  it("rebuilds on request", async () => {
    await completed(connection.index.deleteDocument(tokenOf("shop.createRefund")));
    expect((await node.admin.send("POST", "tool-search/rebuild")).status).toBe(202);
    await expect.poll(() => compareIndex(node.ctx), EVENTUALLY).toEqual(AGREEING);
  });

  it("heals when the server is killed and its data deleted, and searches throughout", async () => {
    const killed = pid();
    process.kill(killed, "SIGSTOP");
    rmSync(path.join(dataDir, "meilisearch"), { recursive: true });
    process.kill(killed, "SIGKILL");
    const totals = new Set();
    const state = async () => {
      const { total, index } = await search();
      totals.add(total);
      return index;
    };
    expect(await state()).not.toBe("ready");
    await expect.poll(state, EVENTUALLY).toBe("ready");
    expect([...totals]).toEqual([1]);
    expect(await compareIndex(node.ctx)).toEqual(AGREEING);
  });

  it("syncs and searches without the server, and says that it is down", async () => {
    await server.stop();
    await node.admin.addSource("post", sourceOf({ send: "POST Send a parcel" }));
    expect(await search()).toMatchObject({ index: "unreachable", total: 2 });
    await becomes("unreachable");
    expect((await health()).status).toBe("degraded");
    expect((await node.admin.ok("GET", "overview")).toolIndex).toBe("unreachable");
    expect(await compareIndex(node.ctx)).toEqual({ status: "unreachable" });
    expect((await node.admin.send("POST", "tool-search/rebuild")).status).toBe(503);
  });
});

it("answers health checks and searches while Meilisearch hangs", async () => {
  const hanging = await startHttpBackend();
  hanging.answer = () => undefined;
  node = await startTestNode({ MEILISEARCH_URL: hanging.url });
  await becomes("unreachable");
  expect(await search()).toMatchObject({ index: "unreachable", total: 0 });
  await hanging.close();
  await node.stop();
});
