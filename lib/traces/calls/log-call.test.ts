import { readFileSync } from "node:fs";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { startTestNode, type TestNode } from "@/test/support/test-node";

let node: TestNode;
let backend: Awaited<ReturnType<typeof startHttpBackend>>;

beforeAll(async () => {
  [node, backend] = await Promise.all([
    startTestNode({ TOOLCRIB_RATE_LIMIT_USER: "20" }),
    startHttpBackend(),
  ]);
  for (const name of ["shop", "guarded"]) {
    await node.admin.addSource(name, ordersSource(backend.url));
  }
  await node.admin.patchTool("guarded.createOrder", { approval: true });
});
afterAll(() => Promise.all([node.stop(), backend.close()]));
beforeEach(() => {
  backend.answer = ({ url, body }, response) => {
    const status = /status(\d+)/.exec(url + body)?.[1];
    if (status) response.statusCode = Number(status);
    return { ok: true };
  };
});

const list = async (query: string, api = node.admin) =>
  (await api.ok("GET", `calls?${query}`)).items;
const endOf = ({ tool, outcome, stage, httpStatus }) =>
  [tool, outcome, stage, httpStatus].filter(Boolean).join(" ");
const suspend = (tenant: string) => node.admin.ok("PUT", `tenants/${tenant}`, { suspended: true });

test("each call request is one row, whatever its end, and stored traces give the same rows", async () => {
  const run = await node.admin.startRun({ tenantId: "ends" });
  await run.search("get an order");
  const { callId } = (await run.call("shop__getOrder", { id: "private" })).body;
  await run.call("shop.getOrder", { id: "status422" });
  await run.call("shop.createOrder", { body: { note: "status504" } });
  for (const _ of [1, 2]) await run.call("shop.createOrder", {}, { idempotencyKey: "once" });
  await run.call("no such tool");
  await run.call("shop.createOrder", { body: { amount: "private" } });
  const { approvalId } = (await run.call("guarded.createOrder")).body;
  await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "deny" });
  await run.call("guarded.createOrder");
  await suspend("ends");
  await run.call("shop.getOrder");
  await run.search("get an order");

  const rows = await list("tenant=ends");
  expect(rows.map(endOf)).toEqual([
    "shop.getOrder ok execute 200",
    "shop.getOrder tool_error execute 422",
    "shop.createOrder outcome_unknown execute 504",
    "shop.createOrder ok execute 200",
    "shop.createOrder replayed authorize",
    "no such tool tool_not_found select",
    "shop.createOrder invalid_arguments select",
    "guarded.createOrder approval_required authorize",
    "guarded.createOrder approval_denied authorize",
    "shop.getOrder not_authorized identify",
  ]);
  expect(rows[0]).toMatchObject({ callId, runId: run.id, userId: "user-1", version: 1 });
  expect(rows[4].callId).toBe(rows[3].callId);
  expect([rows[7].approvalId, rows[8].approvalId]).toEqual([approvalId, approvalId]);
  expect(JSON.stringify(rows)).not.toContain("private");
  expect(await node.ctx.pool.query("SELECT FROM calls WHERE unlogged IS NOT NULL")).toMatchObject({
    rowCount: 0,
  });
  expect(node.logs.map((line) => JSON.parse(line))).toContainEqual(
    expect.objectContaining({ requestId: rows[0].requestId, tenantId: "ends", userId: "user-1" }),
  );

  const migration = readFileSync("prisma/migrations/0019_call_log/migration.sql", "utf8");
  await node.ctx.pool.query(`TRUNCATE call_log; ${/INSERT INTO call_log \([^;]+/.exec(migration)}`);
  const timeless = ({ id, at, startedAt, durationMs, ...row }) => row;
  expect((await list("tenant=ends")).map(timeless)).toEqual(rows.map(timeless));
});

test("so is one that is malformed, over a rate limit or in an expired run, but no read of a result", async () => {
  const run = await node.admin.startRun({ tenantId: "early" });
  await run.call("shop.getOrder", {}, { version: "first" });
  await run.call("read_result", { resultId: "res_none" });
  await Promise.all(Array.from({ length: 21 }, () => run.call("shop.getOrder")));
  await node.ctx.pool.query("UPDATE runs SET expires_at = now() WHERE id = $1", [run.id]);
  await node.admin.send("POST", `runs/${run.id}/calls`, { tool: "shop.getOrder" });

  expect((await list("tenant=early&outcome=failed")).map(endOf)).toEqual([
    "shop.getOrder invalid_request select",
    "shop.getOrder rate_limited authorize",
    "shop.getOrder run_expired identify",
  ]);
  expect(await list(`run=${run.id}&outcome=ok`)).toHaveLength(20);
});

test("calls over MCP are logged, also of a user who is refused a run", async () => {
  async function connect(userId: string) {
    const principal = { tenantId: "mcp", userId };
    const { key } = await node.admin.ok("POST", "keys", {
      kind: "personal",
      name: userId,
      principal,
    });
    return connectMcp(node.url, key);
  }
  const [first, second] = [await connect("first"), await connect("second")];
  await first.execute("shop.getOrder");
  await first.search("get an order");
  await first.call("absent");
  await suspend("mcp");
  await second.execute("shop.getOrder");

  expect(await list("tenant=mcp")).toMatchObject([
    { userId: "first", tool: "shop.getOrder", outcome: "ok", runId: expect.any(String) },
    { userId: "first", tool: "absent", outcome: "tool_not_found" },
    { userId: "second", tool: "shop.getOrder", outcome: "not_authorized", runId: "" },
  ]);
});

test("a write is logged once though its node goes before it can say so", async () => {
  const run = await node.admin.startRun({ tenantId: "gone" });
  let answer: (body: object) => void;
  backend.answer = () => new Promise((resolve) => (answer = resolve));
  const call = run.call("shop.createOrder");
  await expect.poll(() => answer).toBeDefined();
  expect(await list("tenant=gone")).toEqual([]);

  // Nobody holds this lock, as if the node had been killed.
  await node.ctx.pool.query("UPDATE calls SET node_lock = -1 WHERE run_id = $1", [run.id]);
  const rows = await list("tenant=gone");
  answer({});
  const { callId } = (await call).body;
  expect(rows).toMatchObject([{ callId, tool: "shop.createOrder", outcome: "outcome_unknown" }]);
  expect(await list("tenant=gone")).toEqual(rows);
});

test("filters combine, in both orders and across pages", async () => {
  for (const userId of ["a", "b"]) {
    const run = await node.admin.startRun({ tenantId: "filters", userId });
    for (const tool of ["shop.getOrder", "guarded.getOrder", "shop.typed"]) await run.call(tool);
  }
  const all = await list("tenant=filters");
  async function walk(query: string) {
    const found = [];
    for (let cursor = ""; cursor !== undefined; ) {
      const page = await node.admin.ok(
        "GET",
        `calls?tenant=filters&limit=2&${query}&cursor=${cursor}`,
      );
      found.push(...page.items.map(({ id }) => all.findIndex((row) => row.id === id)));
      cursor = page.items.length > 0 ? page.nextCursor : undefined;
    }
    return found;
  }
  expect(await walk("")).toEqual([0, 1, 2, 3, 4, 5]);
  expect(await walk("order=newest")).toEqual([5, 4, 3, 2, 1, 0]);
  expect(await walk("user=b&tool=shop.getOrder")).toEqual([3]);
  expect(await walk("source=shop")).toEqual([0, 3]);
  expect(await walk("source=shop&tool=guarded.getOrder")).toEqual([]);
  expect(await walk("outcome=failed&order=newest")).toEqual([5, 2]);
  expect(await walk(`since=${all[1].at}&until=${all[4].at}`)).toEqual([1, 2, 3]);
  expect(
    await walk(`since=${all[0].at.slice(0, 10)}&until=${all[5].at.slice(0, 10)}`),
  ).toHaveLength(6);
  expect(await walk("until=1969-01-01")).toEqual([]);
});

test.each([
  "tenantId=a",
  "since=yesterday",
  "until=2026-02-30",
  "cursor=MTI",
  "outcome=bad",
  "limit=0",
])("%s is refused by name", async (query) => {
  const { status, body } = await node.admin.send("GET", `calls?${query}`);
  expect([status, body.error.message.split(":")[0]]).toEqual([400, query.split("=")[0]]);
});

test("a limited key sees its own sources' calls, and a service key none", async () => {
  const run = await node.admin.startRun({ tenantId: "reach" });
  for (const tool of ["shop.getOrder", "guarded.getOrder", "shop.typed"]) await run.call(tool);
  const keyOf = async (key: object) =>
    node.as((await node.admin.ok("POST", "keys", { name: "key", ...key })).key);
  const limited = await keyOf({ kind: "admin", sources: ["shop"] });

  for (const query of ["tenant=reach", `run=${run.id}`]) {
    expect((await list(query, limited)).map(endOf)).toEqual(["shop.getOrder ok execute 200"]);
  }
  expect(new Set((await list("", limited)).map((row) => row.source))).toEqual(new Set(["shop"]));
  const { items } = await limited.ok("GET", "calls/tools");
  expect(new Set(items.map(({ toolId }) => toolId.split(".")[0]))).toEqual(new Set(["shop"]));
  for (const path of ["calls", "calls/export", "calls/tools"]) {
    for (const query of ["source=guarded", "tool=guarded.getOrder"]) {
      expect(outcomeOf(await limited.send("GET", `${path}?${query}`))).toBe("403 forbidden");
    }
  }
  const service = await keyOf({ kind: "service" });
  expect(outcomeOf(await service.send("GET", "calls"))).toBe("403 forbidden");
});
