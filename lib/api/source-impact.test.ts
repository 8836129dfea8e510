import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { SHOP, sourceOf } from "@/test/support/catalog-spec";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
beforeAll(async () => {
  node = await startTestNode();
});
afterAll(() => node.stop());

const NONE = { revoked: 0, pending: 0, outOfService: 0, liveRuns: 0, agents: [], exact: true };
const impactOf = (name, patch) => node.admin.ok("POST", `sources/${name}/impact`, patch);

async function listener() {
  const backend = await startHttpBackend();
  onTestFinished(backend.close);
  return backend;
}

test("another base URL is said to do what saving it then does", async () => {
  await node.admin.addSource("shop", sourceOf(SHOP, { access: { tenants: ["shop"] } }));
  await node.admin.ok("PUT", "agents/clerk", { discoverable_tools: ["shop.invoices/*"] });
  await node.admin.startRun({ tenantId: "shop" }, { agent: "clerk" });
  await node.admin.startRun({ tenantId: "other" });
  expect(await impactOf("shop", { timeoutMs: 5, review: "all", tools: null })).toMatchObject(NONE);
  expect(await impactOf("shop", { exclude: { names: ["createRefund"] } })).toMatchObject({
    ...NONE,
    ...{ revoked: 1, outOfService: 1, removed: 1, tools: ["shop.createRefund"] },
  });

  const baseUrl = (await listener()).url;
  const moved = { revoked: 4, liveRuns: 1, agents: ["clerk"], exact: true };
  expect(await impactOf("shop", { baseUrl })).toMatchObject({ ...NONE, ...moved });
  const patch = { baseUrl, review: "changes" };
  expect(await impactOf("shop", patch)).toMatchObject({ ...moved, pending: 4, outOfService: 4 });
  expect((await node.admin.startRun({ tenantId: "shop" })).eligibleCount).toBe(4);
  await node.admin.ok("PATCH", "sources/shop", patch);
  expect(await node.admin.sync("shop")).toMatchObject({ changed: 4, pending: 4 });
});

test("an MCP server's new address is not contacted", async () => {
  const backend = await startMcpBackend([{ name: "find" }, { name: "weigh" }]);
  onTestFinished(backend.close);
  await node.admin.addSource("post", { type: "mcp", url: backend.url, headers: { "x-key": "k" } });
  const elsewhere = await listener();
  expect(await impactOf("post", { url: elsewhere.url })).toMatchObject({ revoked: 2, exact: true });
  expect(await impactOf("post", { url: `${backend.url}?key=2` })).toMatchObject(NONE);
  expect(await impactOf("post", { tools: ["f*"] })).toMatchObject({ tools: ["post.weigh"] });
  expect((await impactOf("post", { tools: ["none"] })).heldReason).toBe("The listing is empty.");
  expect(elsewhere.requests).toEqual([]);
});

test("a spec is fetched only from its saved address, with its saved credentials", async () => {
  const [home, elsewhere] = [await listener(), await listener()];
  const { spec, ...source } = ordersSource(home.url);
  home.answer = () => spec;
  const { added } = await node.admin.addSource("orders", { ...source, specUrl: home.url });
  const patch = { tools: ["getOrder"], headers: { "x-typed": "secret" } };
  expect(await impactOf("orders", patch)).toMatchObject({ removed: added - 1, exact: true });
  expect(JSON.stringify(home.requests)).not.toContain("x-typed");
  expect(await impactOf("orders", { specUrl: elsewhere.url })).toMatchObject({
    revoked: added,
    exact: false,
  });
  expect(elsewhere.requests).toEqual([]);
});
