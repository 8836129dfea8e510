import { afterAll, beforeAll, expect, test } from "vitest";
import { asSystem, changeCatalog } from "@/lib/platform/change";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;

beforeAll(async () => {
  node = await startTestNode();
  backend = await startMcpBackend([
    { name: "list_refunds", description: "List refunds" },
    { name: "export_ledger", description: "Export the ledger of charges, fees and refunds" },
    { name: "close_account", description: "Close an account" },
  ]);
});
afterAll(() => node.stop().then(backend.close));

/** A run that has only the tools of a source of its own. */
async function runOver(source, { access = { everyone: true }, tools = [], principal = {} } = {}) {
  await node.admin.addSource(source, { type: "mcp", url: backend.url, access });
  await node.admin.ok("PUT", `agents/${source}`, { tools, discoverable_tools: [`${source}.*`] });
  const run = await node.admin.startRun(principal, { agent: source });
  const explain = (name, more = "") =>
    node.admin.ok("GET", `runs/${run.id}/explain?tool=${source}.${name}${more}`);
  const fates = async (name) => (await explain(name)).searches.map(({ fate }) => fate);
  return { ...run, explain, fates };
}

test("an eligible tool is explained search by search", async () => {
  const run = await runOver("ranked");
  expect(await run.explain("export_ledger")).toMatchObject({ eligible: true, searchCount: 0 });
  await run.search("list refunds", { limit: 1 });
  await run.search("list refunds", { maxTokens: 1 });
  await run.search("xylophone");
  await run.search("export the ledger");
  expect(await run.explain("export_ledger")).toMatchObject({
    searchCount: 4,
    offeredCount: 1,
    searches: [
      { query: "list refunds", fate: "below_cut", returned: 1, rankToday: 2 },
      { fate: "over_budget", rank: 2 },
      { fate: "nothing_relevant", rankToday: null },
      { fate: "offered", rank: 1 },
    ],
  });

  await node.admin.patchTool("ranked.export_ledger", { card: { synonyms: ["xylophone"] } });
  const [, , mended] = (await run.explain("export_ledger")).searches;
  expect(mended).toMatchObject({ fate: "nothing_relevant", rankToday: 1 });
});

test("a direct tool is not looked for in searches", async () => {
  const run = await runOver("direct", { tools: ["direct.list_refunds"] });
  await run.search("list refunds");
  expect(await run.explain("list_refunds")).toMatchObject({ direct: true, searches: [] });
});

test("a source that was down is blamed for that search alone, even once it is back", async () => {
  const run = await runOver("flaky");
  for (const health of ["up", "down", "up"]) {
    await changeCatalog(asSystem(node.ctx), "brief", (tx) =>
      tx.db.source.update({ where: { name: "flaky" }, data: { health } }),
    );
    await run.search("list refunds");
  }
  expect(await run.fates("list_refunds")).toEqual(["offered", "source_down", "offered"]);
});

test("a tool lost mid-run is explained by what took it away then", async () => {
  const run = await runOver("lost", { principal: { plan: "free" } });
  await node.admin.patchTool("lost.list_refunds", { access: { plans: ["pro"] } });
  await run.search("list refunds");
  await node.admin.patchTool("lost.list_refunds", { access: null });
  await run.search("list refunds");
  await node.admin.ok("POST", "tools/lost.list_refunds/versions/1/revoke", { reason: "gone" });
  await run.search("list refunds");
  const conditions = [{ field: "plans", expected: ["pro"], actual: ["free"] }];
  expect((await run.explain("list_refunds")).searches).toMatchObject([
    { fate: "ruled_out", exclusions: [{ reason: "tool_rule", conditions }] },
    { fate: "offered" },
    { fate: "withdrawn" },
  ]);
});

test("a role that the directory took away mid-run rules the tool out", async () => {
  const principal = { userId: "demoted", roles: ["finance"] };
  const run = await runOver("staff", { access: { roles: ["finance"] }, principal });
  await node.admin.ok("PUT", "tenants/tenant-a/users/demoted", { roles: [] });
  await run.search("list refunds");
  expect(await run.fates("list_refunds")).toEqual(["ruled_out"]);
});

test("a long run gives its latest searches, and any other on request", async () => {
  const run = await runOver("long");
  await run.search("close an account");
  for (let n = 0; n < 10; n++) await run.search("list refunds");
  const { requestId } = (await run.trace()).events.find(({ stage }) => stage === "search");
  expect(await run.fates("list_refunds")).toEqual(Array(10).fill("offered"));
  expect(await run.explain("close_account", `&request=${requestId}`)).toMatchObject({
    searchCount: 11,
    searches: [{ query: "close an account", fate: "offered" }],
  });
});

test("an explanation needs a run, a tool and an operator", async () => {
  const run = await node.admin.startRun();
  const { key } = await node.admin.ok("POST", "keys", { kind: "service", name: "product" });
  const replies = await Promise.all([
    node.admin.send("GET", "runs/run_none/explain?tool=a.b"),
    node.admin.send("GET", `runs/${run.id}/explain?tool=%20`),
    node.as(key).send("GET", `runs/${run.id}/explain?tool=a.b`),
  ]);
  expect(replies.map(outcomeOf)).toEqual(["404 not_found", "400 invalid_request", "403 forbidden"]);
});

test("a preview gives the conditions that passed beside those that failed", async () => {
  await runOver("mixed", { access: { roles: ["a", "b"], plans: ["pro"], when: "context.on" } });
  const { tools, metConditions } = await node.admin.ok("POST", "snapshots/preview", {
    principal: { ...PRINCIPAL, roles: ["b"] },
    context: { on: true },
  });
  const tool = tools.find(({ source }) => source === "mixed");
  expect(tool.exclusions).toMatchObject([{ conditions: [{ field: "plans", actual: [] }] }]);
  expect(metConditions[tool.sourceRule]).toMatchObject([
    { field: "roles", expected: ["a", "b"], actual: ["b"] },
    { field: "when", actual: ["true"] },
  ]);
});
