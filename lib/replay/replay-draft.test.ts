import { afterAll, beforeAll, expect, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

const CLERK = { tenantId: "acme", userId: "clerk", roles: ["clerk"] };
const BOSS = { tenantId: "acme", userId: "boss", roles: ["boss"] };
const QUERIES = ["send an invoice", "void an invoice", "zap the chit"];
const OPEN = { everyone: true };
const RULES = { "b.void_invoice": { roles: ["boss"] } };

let node;
let backend;
let clerkRun;

const replay = (draft) => node.admin.ok("POST", "replays", draft);
const idsOf = (tools) => tools.map(({ id }) => id);

/** Starts a real run and says what it has and finds. */
async function experience(principal) {
  const run = await node.admin.startRun(principal, { context: { desk: "front" } });
  const found = {};
  for (const query of QUERIES) found[query] = idsOf((await run.search(query)).body.tools);
  return { run, found, eligible: idsOf(await run.eligible()) };
}

beforeAll(async () => {
  node = await startTestNode();
  backend = await startMcpBackend([
    { name: "send_invoice", description: "Send an invoice by e-mail" },
    { name: "void_invoice", description: "Void an invoice" },
    { name: "list_customers", description: "List the customers" },
  ]);
  await node.admin.addSource("b", { type: "mcp", url: backend.url });
  await node.admin.patchTool("b.void_invoice", { access: RULES["b.void_invoice"] });
  const cases = [
    { query: "send an invoice", principal: CLERK, acceptable: ["b.send_invoice"] },
    { query: "void an invoice", principal: CLERK, forbidden: ["b.void_invoice"] },
    { query: "zap the chit", principal: BOSS, acceptable: ["b.void_invoice"] },
    { query: "who buys from us", principal: BOSS, call: { tool: "b.list_customers" } },
  ];
  await node.admin.ok("PUT", "datasets/desk", { cases });
  clerkRun = (await experience(CLERK)).run;
  await clerkRun.call("b.send_invoice");
  await experience(BOSS);
});
afterAll(() => node.stop().then(backend.close));

test("a draft that restates what is saved changes nothing", async () => {
  const draft = { sources: { b: { access: OPEN } }, tools: { "b.send_invoice": { card: null } } };
  expect(await replay(draft)).toMatchObject({
    runs: { replayed: 2, changed: 0, complete: true },
    searches: { replayed: 6, changed: 0, complete: true },
    cases: { replayed: 4, broken: 0, fixed: 0, complete: true },
  });
});

test("a narrower rule names who loses a tool that they called, and the cases it breaks", async () => {
  const { runs, cases } = await replay({ sources: { b: { access: { roles: ["boss"] } } } });
  expect(runs).toMatchObject({ changed: 1, losing: 1, gaining: 0 });
  expect(runs.users[0]).toMatchObject({
    userId: "clerk",
    runId: clerkRun.id,
    lost: { count: 2, ids: ["b.send_invoice", "b.list_customers"] },
    lostAndCalled: ["b.send_invoice"],
  });
  expect(cases.items).toMatchObject([
    { dataset: "desk", change: "broken", reason: "b.send_invoice is not found.", after: [] },
  ]);
});

test.each([
  [{ "b.void_invoice": { access: null } }, "broken", "void an invoice"],
  [{ "b.void_invoice": { card: { phrases: ["zap the chit"] } } }, "fixed", "zap the chit"],
  [{ "b.list_customers": { enabled: false } }, "broken", "who buys from us"],
])("%j leaves a case %s", async (tools, change, query) => {
  expect((await replay({ tools })).cases.items).toMatchObject([{ change, query }]);
});

test("an agent's direct tools count as offered, as they do in the gate", async () => {
  await node.admin.ok("PUT", "agents/desk", { tools: ["b.*"] });
  const asked = { query: "anything", principal: CLERK, agent: "desk" };
  const cases = [
    { ...asked, acceptable: ["b.send_invoice"] },
    { ...asked, acceptable: ["b.void_invoice"] },
  ];
  await node.admin.ok("PUT", "datasets/direct", { cases });
  const tools = { "b.send_invoice": { enabled: false }, "b.void_invoice": { access: null } };
  const { items } = (await replay({ tools })).cases;
  await node.admin.ok("DELETE", "datasets/direct");
  expect(items.filter(({ dataset }) => dataset === "direct")).toMatchObject([
    { change: "broken", reason: "b.send_invoice is not found." },
    { change: "fixed", reason: "b.void_invoice is not found." },
  ]);
});

test("a replay stores nothing, and leaves the next search as it was", async () => {
  const state = async () => [
    await node.ctx.db.policyState.findFirst(),
    await node.ctx.db.run.count(),
    await node.ctx.db.rule.count(),
  ];
  const before = await state();
  const patch = { access: { plans: ["x"] }, card: { phrases: ["zap the chit"] } };
  await replay({ tools: { "b.void_invoice": patch, "b.send_invoice": { card: patch.card } } });
  expect(await state()).toEqual(before);
  expect((await clerkRun.search("zap the chit")).body.tools).toEqual([]);
});

test.each([
  ["b.void_invoice", { access: null, card: { phrases: ["zap the chit"] } }],
  ["b.void_invoice", { access: { when: "context.desk == 'front'" } }],
  ["b.send_invoice", { enabled: false }],
  ["b.list_customers", { card: { phrases: ["send an invoice"] } }],
])("what it foretells for %s %j is what saving does", async (id, patch) => {
  const before = await experience(CLERK);
  const { runs, searches } = await replay({ tools: { [id]: patch } });
  await node.admin.patchTool(id, patch);
  const after = await experience(CLERK);
  await node.admin.patchTool(id, { card: null, enabled: null, access: RULES[id] ?? null });

  const user = runs.users.find(({ userId }) => userId === "clerk");
  const only = (one, other) => one.eligible.filter((tool) => !other.eligible.includes(tool));
  expect(user?.gained.ids ?? []).toEqual(only(after, before));
  expect(user?.lost.ids ?? []).toEqual(only(before, after));
  const changes = searches.items.filter(({ runId }) => runId === before.run.id);
  const foretold = Object.fromEntries(changes.map(({ query, after }) => [query, after]));
  expect(after.found).not.toEqual(before.found);
  expect({ ...before.found, ...foretold }).toEqual(after.found);
});

test.each([
  [{ tools: { "b.nope": { enabled: false } } }, "404 not_found"],
  [{ sources: { nope: { access: OPEN } } }, "404 not_found"],
  [{ sources: { b: { access: { when: "((" } } } }, "400 invalid_request"],
])("%j is refused", async (draft, outcome) => {
  expect(outcomeOf(await node.admin.send("POST", "replays", draft))).toBe(outcome);
});

test("it says when a run's context and queries have expired", async () => {
  const { db } = node.ctx;
  await db.run.update({ where: { id: clerkRun.id }, data: { sealedInputs: null } });
  await db.traceEvent.updateMany({ where: { runId: clerkRun.id }, data: { sealedQuery: null } });
  const access = { when: "context.desk == 'front'" };
  const { runs, searches } = await replay({ sources: { b: { access } } });
  expect(runs).toMatchObject({ contextExpired: 1, users: [{ runs: 1, contextExpired: true }] });
  expect(searches.expired).toBeGreaterThanOrEqual(QUERIES.length);
});

test("a run is replayed with the roles that the directory gives its user today", async () => {
  await node.admin.ok("PUT", "tenants/acme/users/riser", { roles: ["clerk"] });
  await node.admin.startRun({ tenantId: "acme", userId: "riser" });
  await node.admin.ok("PUT", "tenants/acme/users/riser", { roles: ["clerk", "auditor"] });
  const { runs } = await replay({
    tools: { "b.void_invoice": { access: { roles: ["auditor"] } } },
  });
  expect(runs.users.find(({ userId }) => userId === "riser")?.gained.ids).toEqual([
    "b.void_invoice",
  ]);
});
