import { decodeJwt } from "jose";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { sourceOf } from "@/test/support/catalog-spec";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { browserAt } from "@/test/support/session";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;
let owners = 0;

beforeAll(async () => {
  [node, backend] = [
    await startTestNode({ TOOLCRIB_RATE_LIMIT_TENANT: "20" }),
    await startHttpBackend(),
  ];
  for (const name of ["shop", "shop-eu", "depot"])
    await node.admin.addSource(name, ordersSource(backend.url));
});
afterAll(() => node.stop().then(backend.close));

async function ownerOf(...sources) {
  const account = { email: `owner${++owners}@example.com`, password: "an-owners-password" };
  const { id } = await node.admin.ok("POST", "operators", { ...account, role: "owner", sources });
  const browser = browserAt(node.url);
  await browser.signIn(account);
  const send = (method, path, body?) => browser.send(method, `/api/v1/${path}`, body);
  return {
    id,
    send,
    get: async (path) => (await send("GET", path)).body,
    startRun: async (more = {}) =>
      node.admin.joinRun((await send("POST", "runs", { principal: PRINCIPAL, ...more })).body),
  };
}

const sourcesFound = async (run) => [
  ...new Set((await run.search("get an order")).body.tools.map(({ id }) => id.split(".")[0])),
];

describe("an owner's playground run", () => {
  test("has their own tools, and to it the others do not exist", async () => {
    const owner = await ownerOf("shop");
    const run = await owner.startRun({ context: { note: "mine" } });
    expect([run.eligibleCount, await sourcesFound(run)]).toEqual([2, ["shop"]]);
    const [hidden, absent] = [await run.call("shop-eu.getOrder"), await run.call("no.getOrder")];
    expect([hidden.status, hidden.body]).toEqual([404, absent.body]);

    const { run: shown, events } = await owner.get(`runs/${run.id}/trace`);
    expect(shown).toMatchObject({ kind: "playground", context: { note: "mine" } });
    expect(events.flatMap(({ query }) => query ?? [])).toEqual(["get an order"]);
    expect(events.filter(({ failed }) => failed).map(({ toolId }) => toolId)).toEqual([null, null]);
  });

  test("is theirs alone to act in, though another owns the same source", async () => {
    const run = await (await ownerOf("shop")).startRun();
    const other = await ownerOf("shop");
    const reply = await other.send("POST", `runs/${run.id}/calls`, { tool: "shop.getOrder" });
    expect(outcomeOf(reply)).toBe("403 forbidden");
  });

  test("loses a source with its owner, by its token too, and gains none", async () => {
    const owner = await ownerOf("shop", "depot");
    const run = await owner.startRun();
    expect((await sourcesFound(run)).sort()).toEqual(["depot", "shop"]);
    const sources = ["shop", "shop-eu"];
    await node.admin.ok("PATCH", `operators/${owner.id}`, { role: "owner", sources });
    expect(await sourcesFound(run)).toEqual(["shop"]);
    expect(outcomeOf(await run.call("depot.getOrder"))).toBe("404 tool_not_found");
    expect(outcomeOf(await run.call("shop.getOrder"))).toBe("200 ok");
    expect(JSON.stringify(await owner.get(`runs/${run.id}/trace`))).not.toContain("depot");

    await node.admin.ok("DELETE", `operators/${owner.id}`);
    expect(outcomeOf(await run.call("shop.getOrder"))).toBe("404 tool_not_found");
  });

  test("carries no user's connection, nor the source's own credential in its place", async () => {
    const more = { headers: { "x-key": "shared" }, connections: { per: "user" } };
    await node.admin.addSource("linked", ordersSource(backend.url, more));
    const pushed = { headers: { authorization: "Bearer the-users" } };
    await node.admin.ok("PUT", "sources/linked/connections/tenant-a/user-1", pushed);
    const run = await (await ownerOf("linked")).startRun();
    backend.requests.length = 0;
    expect(outcomeOf(await run.call("linked.getOrder"))).toBe("403 not_authorized");
    expect(backend.requests).toEqual([]);
  });

  test("is not replayed a user's answer, and takes none of their keys", async () => {
    const [users, owners] = [await node.admin.startRun(), await (await ownerOf("shop")).startRun()];
    const replayed = async (run, idempotencyKey) =>
      (await run.call("shop.createOrder", { body: {} }, { idempotencyKey })).body.replayed ?? false;
    expect([await replayed(users, "a"), await replayed(owners, "a")]).toEqual([false, false]);
    expect([await replayed(owners, "b"), await replayed(users, "b")]).toEqual([false, false]);
    expect(await replayed(owners, "b")).toBe(true);
  });

  test("tells the backend that it is one, and whose, as no agent's run does", async () => {
    const owner = await ownerOf("shop");
    async function claimsIn(run) {
      await run.call("shop.getOrder");
      return decodeJwt(backend.requests.at(-1).headers["toolcrib-context"]);
    }
    expect(await claimsIn(await owner.startRun())).toMatchObject({
      sub: PRINCIPAL.userId,
      run_kind: "playground",
      act: { sub: owner.id },
    });
    expect(Object.keys(await claimsIn(await node.admin.startRun())).join()).not.toMatch(/kind|act/);
  });

  test("has rate limits of its own, and uses none of the named tenant's", async () => {
    const principal = { tenantId: "busy", userId: "u" };
    const run = await (await ownerOf("shop")).startRun({ principal });
    const calls = await Promise.all(Array.from({ length: 21 }, () => run.call("shop.getOrder")));
    expect(calls.map(outcomeOf).filter((one) => one !== "200 ok")).toEqual(["429 rate_limited"]);
    const users = await node.admin.startRun(principal);
    expect(outcomeOf(await users.call("shop.getOrder"))).toBe("200 ok");
  });

  test("puts no call before the user that it names", async () => {
    await node.admin.addSource("asking", ordersSource(backend.url));
    const policy = { tools: ["asking.*"], approval: true, approver: "user" };
    await node.admin.ok("PUT", "policies/confirm", policy);
    const run = await (await ownerOf("asking")).startRun();
    expect((await run.call("asking.getOrder")).body.approver).toBe("operator");
    const { key } = await node.admin.ok("POST", "keys", { kind: "service", name: "Shop" });
    expect((await node.as(key).ok("GET", "approvals?tenant=tenant-a&user=user-1")).total).toBe(0);
  });

  test("does not show what the directory has on its user", async () => {
    await node.admin.ok("PUT", "tenants/listed", { plan: "enterprise" });
    const owner = await ownerOf("shop");
    const principal = { tenantId: "listed", userId: "u" };
    const run = await owner.startRun({ principal });
    expect((await owner.get(`runs/${run.id}/trace`)).run.principal).toEqual(principal);
    expect((await run.trace()).run.principal.plan).toBe("enterprise");
  });
});

test("an owner reads a run for the calls of their own tools, and counts only those", async () => {
  const owner = await ownerOf("shop-eu");
  const run = await node.admin.startRun({ tenantId: "mixed" }, { context: { note: "private" } });
  await run.search("get an order");
  await run.call("depot.getOrder", { id: {} });
  expect(outcomeOf(await owner.send("GET", `runs/${run.id}/trace`))).toBe("403 forbidden");
  expect(await owner.get("runs?tenant=mixed")).toMatchObject({ total: 0, items: [] });

  await run.call("shop-eu.getOrder");
  const trace = await owner.get(`runs/${run.id}/trace`);
  expect(trace.events.map(({ stage }) => stage)).toEqual(["select", "authorize", "execute"]);
  expect(trace).toMatchObject({
    eligible: { count: 2 },
    candidates: [],
    executed: [{ id: "shop-eu.getOrder" }],
  });
  expect(trace.run).not.toHaveProperty("context");
  const { items } = await owner.get("runs?tenant=mixed");
  expect(items).toMatchObject([{ searches: 0, calls: 1, refusals: 0, failingStages: [] }]);
  expect(items[0]).not.toHaveProperty("eligibleCount");
  expect((await owner.get("runs?tenant=mixed&stage=any")).total).toBe(0);
});

test("an owner sees only their own call of an MCP batch, which is one request", async () => {
  const owner = await ownerOf("shop");
  const run = await node.admin.startRun({ tenantId: "batched" });
  const batch = [
    { name: "search_tools", arguments: { query: "a private order" } },
    { name: "execute_tool", arguments: { tool: "depot.getOrder" } },
    { name: "execute_tool", arguments: { tool: "shop.getOrder" } },
  ].map((params, id) => ({ jsonrpc: "2.0", id, method: "tools/call", params }));
  const reply = await fetch(`${node.url}/api/mcp`, {
    method: "POST",
    headers: {
      authorization: `Bearer ${run.token}`,
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
    },
    body: JSON.stringify(batch),
  });
  await reply.text();
  expect(JSON.stringify(await run.trace())).toMatch(/a private order/);
  const trace = await owner.get(`runs/${run.id}/trace`);
  expect(JSON.stringify(trace)).not.toMatch(/private|depot/);
  expect(trace.events.map(({ stage }) => stage)).toEqual(["select", "authorize", "execute"]);
});

test("an owner lists a run's calls after retention has removed the run", async () => {
  const run = await node.admin.startRun({ tenantId: "old" });
  await run.call("shop.getOrder");
  await run.trace();
  await node.ctx.db.run.delete({ where: { id: run.id } });
  const [owner, other] = [await ownerOf("shop"), await ownerOf("depot")];
  expect((await owner.get(`calls?run=${run.id}`)).items).toMatchObject([{ tool: "shop.getOrder" }]);
  expect(outcomeOf(await other.send("GET", `calls?run=${run.id}`))).toBe("403 forbidden");
});

test("an owner saves a card that an admin pointed at another source, and is hinted no other's id", async () => {
  const owner = await ownerOf("shop");
  const save = (useInstead) =>
    owner.send("PATCH", "tools/shop.getOrder?checkIds=true", { card: { job: "Get", useInstead } });
  await node.admin.patchTool("shop.getOrder", { card: { useInstead: ["depot.getOrder"] } });
  expect((await save(["depot.getOrder"])).status).toBe(200);
  expect((await save(["depot.getOrder", "depot.createOrder"])).body.error.message).toBe(
    "card.useInstead: depot.createOrder is beyond your reach. Your sources: shop.",
  );
  await node.admin.addSource("shop2", sourceOf({ listAllInvoices: "GET List" }));
  expect((await save(["shop.listAllInvoices"])).body.error.message).not.toContain("shop2");
});

test("an owner of no source gets empty lists, and not everything", async () => {
  const owner = await ownerOf("shop");
  await node.ctx.db.operator.update({ where: { id: owner.id }, data: { sources: [] } });
  for (const path of ["sources", "tools", "tool-search?q=order", "runs", "reviews", "inbox"])
    expect((await owner.get(path)).items, path).toEqual([]);
  expect((await owner.startRun()).eligibleCount).toBe(0);
});
