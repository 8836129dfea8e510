import { readFileSync } from "node:fs";
import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, beforeEach, expect, test } from "vitest";
import { applyRetention } from "@/lib/worker/retention";
import { outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { ADMIN_KEY, startTestNode, type TestNode } from "@/test/support/test-node";
import { bufferCall, flushTraces } from "../buffer";
import { countCalls, readToolCalls } from "./count-calls";

let node: TestNode;
let backend: Awaited<ReturnType<typeof startHttpBackend>>;

beforeAll(async () => {
  [node, backend] = await Promise.all([
    startTestNode({ TOOLCRIB_RATE_LIMIT_USER: "20" }),
    startHttpBackend(),
  ]);
  for (const name of ["shop", "guarded", "counted"]) {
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

async function exported(query: string) {
  const response = await fetch(`${node.url}/api/v1/calls/export?${query}`, {
    headers: { authorization: `Bearer ${ADMIN_KEY}` },
  });
  expect(response.headers.get("content-disposition")).toBe('attachment; filename="calls.csv"');
  const bytes = Buffer.from(await response.arrayBuffer());
  expect(bytes.subarray(0, 3).toString("hex")).toBe("efbbbf");
  return parse<Record<string, string>>(bytes, { bom: true, columns: true });
}

function logCall(id: string, more: object) {
  const started_at = new Date().toISOString();
  const row = { request_id: id, kind: "agent", tenant_id: "t", user_id: "u", tool: "x" } as const;
  bufferCall(node.ctx, { ...row, id, started_at, outcome: "ok", stage: "execute", ...more });
}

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
    { userId: "second", tool: "shop.getOrder", outcome: "not_authorized", runId: null },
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

test("an export is complete, and its text stays text in a spreadsheet", async () => {
  const escaped = [
    "007",
    "=1+1",
    "@a",
    "-2",
    " =1",
    "1E5",
    "3-4",
    "MARCH1",
    "TRUE",
    "'a",
    "1234567890123456",
  ];
  const plain = ["42", 'a,"b"\nc', "Zoë 山田", "user-1", "mark1"];
  for (const id of [...escaped, ...plain]) logCall(`csv${id}`, { tenant_id: "csv", user_id: id });
  for (let at = 0; at < 1000; at++) logCall(`many${at}`, { tenant_id: "many" });

  expect((await exported("tenant=csv")).map((row) => row.userId)).toEqual([
    ...escaped.map((id) => `'${id}`),
    ...plain,
  ]);
  expect((await exported("tenant=many")).map((row) => row.id)).toEqual(
    Array.from({ length: 1000 }, (_, at) => `many${at}`),
  );
  expect(await exported("tenant=none")).toEqual([]);
});

test("a tool's figures are the same before and after they are summed", async () => {
  const tool = { tool: "counted.getOrder", source: "counted" };
  const figures = async (range: string) =>
    (await node.admin.ok("GET", `calls/tools?source=counted&range=${range}`)).items;
  for (const round of [1, 2]) {
    for (let at = 0; at < 20; at++) {
      const slow = { duration_ms: 1000, outcome: "tool_error" };
      logCall(`sum${round}.${at}`, { ...tool, duration_ms: 10, ...(at < 2 && slow) });
    }
    logCall(`refused${round}`, { ...tool, outcome: "not_authorized", stage: "authorize" });
    const sums = { calls: 21 * round, errors: 2 * round, refusals: round };
    const expected = [{ toolId: tool.tool, ...sums, latencyMs: { p50: 11, p95: 1000 } }];
    expect(await figures("24h")).toEqual(expected);
    await countCalls(node.ctx);
    for (const range of ["1h", "24h", "7d", "30d"]) expect(await figures(range)).toEqual(expected);
  }
});

test("calls leave a range as it moves on, whether or not they have been taken off its totals", async () => {
  const tool = { tool: "counted.createOrder", source: "counted" };
  const inMinutes = (minutes: number) => new Date(Date.now() + minutes * 60_000);
  const query = { range: "1h", tool: tool.tool, sort: "calls", limit: 1 } as const;
  const figures = async (minutes: number) =>
    (await readToolCalls({ ...node.ctx, reach: {} }, query, inMinutes(minutes))).items;
  logCall("leaves", { ...tool, outcome: "tool_error", duration_ms: 1000 });
  await flushTraces(node.ctx);
  await countCalls(node.ctx);
  expect(await figures(50)).toMatchObject([{ calls: 1, errors: 1 }]);
  expect(await figures(65)).toEqual([]);

  // A row from half an hour on, which only the database can make.
  await node.ctx.pool.query(
    `INSERT INTO call_log SELECT (jsonb_populate_record(row, jsonb_build_object('id', 'stays',
       'position', position + 1800000000, 'outcome', 'ok', 'duration_ms', 10))).*
     FROM call_log row WHERE id = 'leaves'`,
  );
  const left = [{ calls: 1, errors: 0, latencyMs: { p50: 11, p95: 11 } }];
  expect(await figures(65)).toMatchObject(left);
  await countCalls(node.ctx, inMinutes(65));
  expect(await figures(65)).toMatchObject(left);
  await node.ctx.pool.query("DELETE FROM call_log WHERE id = 'stays'");
});

test("a collector is told once that retention removed rows that it had not read", async () => {
  const behind = (await node.admin.ok("GET", "calls?limit=1")).nextCursor;
  const current = (await node.admin.ok("GET", "calls?tenant=none")).nextCursor;
  const retain = (days: number) =>
    applyRetention(node.ctx, { now: new Date(Date.now() + days * 86_400_000), batchRows: 400 });
  await retain(89);
  expect(await node.admin.ok("GET", `calls?cursor=${behind}`)).not.toHaveProperty("expired");

  await retain(91);
  logCall("later", {});
  await flushTraces(node.ctx);
  const page = await node.admin.ok("GET", `calls?cursor=${behind}`);
  expect(page).toMatchObject({ items: [{ id: "later" }], expired: true });
  for (const cursor of [page.nextCursor, current, ""]) {
    expect(await node.admin.ok("GET", `calls?cursor=${cursor}`)).not.toHaveProperty("expired");
  }
});
