import { parse } from "csv-parse/sync";
import { afterAll, beforeAll, expect, test } from "vitest";
import { applyRetention } from "@/lib/worker/retention";
import { ADMIN_KEY, startTestNode, type TestNode } from "@/test/support/test-node";
import { bufferCall, flushTraces } from "../buffer";
import { countCalls, readToolCalls } from "./count-calls";

let node: TestNode;

beforeAll(async () => {
  node = await startTestNode();
});
afterAll(() => node.stop());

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
  for (const id of ["read", "unread"]) logCall(id, {});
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
