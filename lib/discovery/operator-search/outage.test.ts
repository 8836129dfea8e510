import { once } from "node:events";
import { type AddressInfo, createServer, connect as dial, type Socket } from "node:net";
import { afterAll, beforeAll, expect, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { startTestNode } from "@/test/support/test-node";
import { compareIndex } from "./compare-index";
import { connect } from "./connection";

// The node reaches the tests' Meilisearch over a line that can be cut. The tests go on from each other.
let isCut = false;
const sockets = new Set<Socket>();
const line = createServer((socket) => {
  if (isCut) return void socket.destroy();
  const { hostname, port } = new URL(process.env.TEST_MEILISEARCH_URL);
  const upstream = dial(Number(port), hostname);
  for (const end of [socket, upstream]) sockets.add(end.on("error", () => end.destroy()));
  socket.pipe(upstream).pipe(socket);
});
function cut(): void {
  isCut = true;
  for (const socket of sockets) socket.destroy();
}

let node;
const search = (query) => node.admin.ok("GET", `tool-search?${new URLSearchParams(query)}`);
const found = async (query) => (await search(query)).items.map(({ id }) => id).sort();
const health = () => node.admin.ok("GET", "/api/health");
const disable = (matching) => node.admin.send("PATCH", "tools", { matching, enabled: false });

beforeAll(async () => {
  await once(line.listen(0, "127.0.0.1"), "listening");
  const { port } = line.address() as AddressInfo;
  node = await startTestNode({ MEILISEARCH_URL: `http://127.0.0.1:${port}` });
  await node.admin.addSource("shop", sourceOf(SHOP));
});
afterAll(async () => {
  await connect(node.ctx, "work")?.index.delete();
  await node.stop();
  cut();
  line.close();
});

test("matches that the index found are not changed by another ranker's", async () => {
  const { index, total: count } = await search({ q: "invoice" });
  expect([index, count]).toEqual(["ready", 2]);
  cut();
  expect(outcomeOf(await disable({ q: "invoice", index, count }))).toBe("409 conflict");
  expect(await found({ status: "disabled" })).toEqual([]);
});

test("health says so, and agents search as before", async () => {
  await expect.poll(health).toMatchObject({ status: "degraded", toolIndex: "unreachable" });
  expect((await node.admin.ok("GET", "overview")).toolIndex).toBe("unreachable");
  const { body } = await (await node.admin.startRun()).search("track a parcel");
  expect(body.tools[0].id).toBe("shop.get shipment v1.2");
});

test("the console syncs, searches, counts facets and changes matches", async () => {
  await node.admin.addSource("post", sourceOf({ bill: "POST Mail an invoice" }));
  const { index, total, facets } = await search({ q: "invoice" });
  expect([index, total]).toEqual(["unreachable", 3]);
  expect(facets.source).toEqual([
    { value: "shop", count: 2 },
    { value: "post", count: 1 },
  ]);
  const except = ["shop.invoices/list"];
  expect((await disable({ q: "invoice", index, except, count: 2 })).body.changed).toBe(2);
  expect(await found({ q: "invoice", status: "active" })).toEqual(except);
});

test("once it answers again, the index catches up with what it missed", async () => {
  isCut = false;
  await expect.poll(async () => (await search({})).index, EVENTUALLY).toBe("ready");
  expect(await found({ q: "invoice", status: "disabled" })).toEqual([
    "post.bill",
    "shop.invoices/void",
  ]);
  expect(await health()).toMatchObject({ toolIndex: "ready" });
  expect(await compareIndex(node.ctx)).toMatchObject({ records: 5, missing: [], stale: [] });
});
