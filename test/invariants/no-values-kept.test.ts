import { expect, onTestFinished, test, vi } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode, type TestNode } from "@/test/support/test-node";

const MARKER = "zq7marker";
/** A value of a call to a source that has `capture`. */
const CAPTURED = "zq7captured";

/** Every row of every table as text, with bytes shown as the letters they would be. */
async function everyRow({ ctx }: TestNode) {
  const client = await ctx.pool.connect();
  await client.query("SET bytea_output = 'escape'");
  const { rows: tables } = await client.query(
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
     WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
  );
  const rows: string[] = [];
  for (const { name } of tables) {
    const result = await client.query(`SELECT t::text AS row FROM ${name} t`);
    rows.push(...result.rows.map(({ row }) => `${name} ${row}`));
  }
  client.release(true);
  return rows;
}

test("8: no argument, result, query, input or secret is logged, traced or stored in the clear", async () => {
  const [http, webhook] = [await startHttpBackend(), await startHttpBackend()];
  const mcp = await startMcpBackend([
    { name: "echo" },
    { name: "fail", handler: () => Promise.reject(new Error(`failed on ${MARKER}`)) },
  ]);
  const collector = await startHttpBackend();
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url);
  vi.stubEnv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json");
  const node = await startTestNode({ TOOLCRIB_WEBHOOK_URL: webhook.url }).finally(vi.unstubAllEnvs);
  let stopped: Promise<void> | undefined;
  const stop = () => (stopped ??= node.stop());
  onTestFinished(async () => {
    await stop();
    await Promise.all([http, webhook, mcp, collector].map((server) => server.close()));
  });
  const { admin } = node;

  const headers = { "x-api-key": MARKER };
  await admin.addSource("orders", ordersSource(http.url, { headers, timeoutMs: 500 }));
  await admin.addSource("desk", { type: "mcp", url: `${mcp.url}?token=${MARKER}`, headers });
  await admin.addSource("debugged", ordersSource(http.url, { headers, capture: "all" }));
  const inputs = { context: { secret: MARKER }, input: { text: MARKER } };
  const run = await admin.startRun({}, inputs);
  const outcomes: string[] = [];
  const call = async (tool: string, args: object, more?: object) => {
    const reply = await run.call(tool, args, more);
    outcomes.push(outcomeOf(reply));
    return reply.body;
  };
  const write = (key: string) =>
    call("orders.createOrder", { body: { note: MARKER } }, { idempotencyKey: key + MARKER });

  await run.search(`get the order ${MARKER}`, { state: MARKER });
  await run.search(MARKER, { domain: MARKER });
  http.answer = ({ headers }) => ({ secret: CAPTURED, key: headers["x-api-key"] });
  await call("debugged.getOrder", { id: CAPTURED });
  await call("debugged.createOrder", { body: { amount: CAPTURED } });
  http.answer = () => ({ secret: MARKER });
  await call("orders.getOrder", { id: MARKER });
  await write("answered");
  await call("orders.createOrder", { body: { amount: MARKER } });
  await call("desk.echo", { text: MARKER }, { idempotencyKey: MARKER });
  await call("desk.fail", { text: MARKER });
  http.answer = (_, response) => void response.writeHead(500).end(MARKER);
  await write("refused");
  http.answer = (_, response) => void response.destroy();
  await write("lost");
  await admin.patchTool("orders.getOrder", { allowIf: "context[arguments.id] > 1" });
  await call("orders.getOrder", { id: MARKER });
  await admin.patchTool("orders.createOrder", { approval: true });
  const { approvalId } = await write("asked");
  await expect.poll(() => webhook.requests.length, EVENTUALLY).toBeGreaterThan(0);

  expect(outcomes).toEqual([
    ...["200 ok", "422 invalid_arguments"],
    ...["200 ok", "200 ok", "422 invalid_arguments", "200 ok", "200 tool_error"],
    ...["200 tool_error", "502 outcome_unknown", "403 not_authorized", "202 approval_required"],
  ]);
  const { key } = await admin.ok("POST", "keys", { kind: "service", name: "product" });
  const trace = await node.as(key).ok("GET", `runs/${run.id}/trace`);
  const captures = (await run.trace()).events.flatMap(({ capture }) => capture ?? []);
  expect(captures.map((one) => JSON.stringify(one).includes(CAPTURED))).toEqual([true, true]);
  expect(JSON.stringify(captures)).not.toContain(MARKER);
  const rows = await everyRow(node);
  expect(rows.filter((row) => row.startsWith("public.captures "))).toHaveLength(2);
  expect(rows.filter((row) => row.includes(approvalId)).length).toBeGreaterThan(1);
  const shown = [trace, await admin.ok("GET", "sources"), await admin.ok("GET", "audit")];
  expect(JSON.stringify(await run.trace()), "operators read queries").toContain(MARKER);
  await stop();
  const spans = collector.requests.map(({ body }) => body).join();
  expect(spans).toMatch(/"http\.response\.status_code","value":\{"intValue":"?500/);
  const kept = [...rows, ...node.logs, spans, JSON.stringify([shown, webhook.requests])];
  for (const secret of [MARKER, CAPTURED, run.token, key]) {
    expect(kept.filter((text) => text.includes(secret))).toEqual([]);
  }
});
