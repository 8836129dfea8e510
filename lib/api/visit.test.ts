import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { STAGES } from "@/lib/platform/errors";
import { EVENTUALLY, outcomeOf, PRINCIPAL } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { connectMcp, MCP_CLIENTS, postMcp } from "@/test/support/mcp-clients";
import { ADMIN_KEY, startTestNode, type TestNode } from "@/test/support/test-node";

const TRACE_ID = "0af7651916cd43dd8448eb211c80319c";
const CALLERS_SPAN = "b7ad6b7169203331";
const TRACEPARENT = `00-${TRACE_ID}-${CALLERS_SPAN}-01`;
const MCP_CALLERS_SPAN = "00f067aa0ba902b7";
const MCP_TRACEPARENT = `00-${"4b".repeat(16)}-${MCP_CALLERS_SPAN}-01`;
const PRIVATE = "private-value";

let node: TestNode;
let backend: Awaited<ReturnType<typeof startHttpBackend>>;

async function startWithOrders() {
  node = await startTestNode();
  backend = await startHttpBackend();
  backend.answer = () => ({ order: PRIVATE });
  await node.admin.addSource("shop", ordersSource(backend.url, { headers: { "x-key": PRIVATE } }));
}

async function post(token, path, body, traceparent = TRACEPARENT) {
  const response = await fetch(`${node.url}/api/v1/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${token}`, traceparent },
    body: JSON.stringify(body),
  });
  return { requestId: response.headers.get("x-request-id"), ...(await response.json()) };
}

/** A run start, a search, a call and a call of no tool, with a private value wherever one fits. */
async function wholeRun() {
  const run = await post(ADMIN_KEY, "runs", { principal: PRINCIPAL, context: { note: PRIVATE } });
  const call = (tool) =>
    post(run.token, `runs/${run.id}/calls`, { tool, arguments: { id: PRIVATE } });
  await post(run.token, `runs/${run.id}/search`, { query: `get an order ${PRIVATE}` });
  await node.admin.send("GET", `tools/${PRIVATE}?q=${PRIVATE}`);
  return { run, called: await call("shop.getOrder"), refused: await call(PRIVATE) };
}

describe("a node that exports no spans", () => {
  beforeAll(startWithOrders);
  afterAll(() => Promise.all([node.stop(), backend.close()]));
  const lines = () => node.logs.map((line) => JSON.parse(line));
  const scrape = (token) =>
    fetch(`${node.url}/api/metrics`, { headers: { authorization: `Bearer ${token}` } });

  test("logs each request by its ids, and nothing that a user or a backend wrote", async () => {
    const { run, called, refused } = await wholeRun();
    const lineOf = ({ requestId }) => lines().find((line) => line.requestId === requestId);

    expect(lineOf(run)).toMatchObject({ route: "/api/v1/runs", status: 201, runId: run.id });
    expect(lineOf(called)).toMatchObject({
      route: "/api/v1/runs/{id}/calls",
      runId: run.id,
      traceId: TRACE_ID,
      tool: "shop.getOrder",
      outcome: "ok",
    });
    expect(lineOf(refused)).toMatchObject({ status: 404, code: "tool_not_found", stage: "select" });
    for (const secret of [PRIVATE, run.token, ADMIN_KEY]) {
      expect(node.logs.join("")).not.toContain(secret);
    }
  });

  test.each(MCP_CLIENTS)("logs the run of a call by the MCP client %s", async (kind) => {
    const run = await node.admin.startRun();
    await (await connectMcp(node.url, run.token, kind)).execute("shop.getOrder");
    await expect
      .poll(lines, EVENTUALLY)
      .toContainEqual(expect.objectContaining({ route: "/api/mcp", runId: run.id, outcome: "ok" }));
  });

  test.each([
    [TRACEPARENT, TRACEPARENT],
    [`00-${"0".repeat(32)}-${CALLERS_SPAN}-01`, undefined],
    ["anything", undefined],
  ])("passes the traceparent %s on as %s", async (sent, received) => {
    const { id, token } = await node.admin.startRun();
    await post(token, `runs/${id}/calls`, { tool: "shop.getOrder", arguments: {} }, sent);
    expect(backend.requests.at(-1).headers.traceparent).toBe(received);
  });

  test.each(MCP_CLIENTS)("passes on the traceparent in the _meta of %s", async (kind) => {
    const run = await node.admin.startRun();
    const { client } = await connectMcp(node.url, run.token, kind);
    await client.callTool({ name: "shop__getOrder", _meta: { traceparent: TRACEPARENT } });
    expect(backend.requests.at(-1).headers.traceparent).toBe(TRACEPARENT);
    await expect
      .poll(lines, EVENTUALLY)
      .toContainEqual(
        expect.objectContaining({ route: "/api/mcp", runId: run.id, traceId: TRACE_ID }),
      );
  });

  test("uses no label that Prometheus sets itself", async () => {
    await node.admin.ok("POST", "sources/shop/sync");
    const text = async () => (await scrape(ADMIN_KEY)).text();
    await expect.poll(text, EVENTUALLY).toMatch(/^toolcrib_jobs_total\{task="/m);
    expect(await text()).not.toMatch(/[{,](job|instance)=/);
  });

  test("counts requests and stages under labels that no request or catalog adds to", async () => {
    const { key } = await node.admin.ok("POST", "keys", { kind: "service", name: "scraper" });
    const refusals = async () => {
      const text = await (await scrape(key)).text();
      expect(text).not.toMatch(new RegExp(`${PRIVATE}|shop|run_|${PRINCIPAL.tenantId}`));
      expect(text).toMatch(/^toolcrib_sources_down 0$/m);
      return [
        /_count\{method="POST",route="\/api\/v1\/runs\/\{id\}\/calls",status="404"\} (\d+)/,
        /_count\{stage="select",outcome="tool_not_found"\} (\d+)/,
      ].map((series) => Number(series.exec(text)?.[1] ?? 0));
    };
    const before = await refusals();
    await wholeRun();
    expect(await refusals()).toEqual(before.map((count) => count + 1));
  });

  test("shows its metrics to no stranger and no run", async () => {
    const { token } = await node.admin.startRun();
    expect(outcomeOf(await node.as().send("GET", "/api/metrics"))).toBe("401 unauthenticated");
    expect((await scrape(token)).status).toBe(403);
  });
});

test("with an OTLP endpoint, the seven stages are spans in the caller's trace", async () => {
  const collector = await startHttpBackend();
  vi.stubEnv("OTEL_EXPORTER_OTLP_ENDPOINT", collector.url);
  vi.stubEnv("OTEL_EXPORTER_OTLP_PROTOCOL", "http/json");
  vi.stubEnv("OTEL_SERVICE_NAME", "crib-one");
  await startWithOrders().finally(vi.unstubAllEnvs);
  const { run } = await wholeRun();
  for (const name of ["shop__getOrder", PRIVATE]) {
    const params = { name, arguments: { id: PRIVATE }, _meta: { traceparent: MCP_TRACEPARENT } };
    const message = JSON.stringify({ jsonrpc: "2.0", id: 7, method: "tools/call", params });
    await (await postMcp(node.url, run.token, message, { traceparent: TRACEPARENT })).text();
  }
  await Promise.all([node.stop(), backend.close()]).finally(collector.close);

  const exported = collector.requests.map(({ body }) => body);
  const all = exported.flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
  const spans = all.filter((span) => span.traceId === TRACE_ID);
  const requests = spans.filter((span) => span.parentSpanId === CALLERS_SPAN);
  const stagesOf = ({ spanId }) => spans.filter((span) => span.parentSpanId === spanId);
  const stages = requests.flatMap(stagesOf);

  expect(requests.map((span) => span.name)).toContain("POST /api/v1/runs/{id}/search");
  expect(stages.map((span) => span.name)).toEqual([...STAGES, "select"]);
  expect(stages.map((span) => span.status.code)).toEqual([...STAGES.map(() => 0), 2]);
  for (const span of stages) expect(JSON.stringify(span.attributes)).toContain(run.id);
  expect(backend.requests[0].headers.traceparent).toBe(`00-${TRACE_ID}-${stages[6].spanId}-01`);

  const attributesOf = ({ attributes }) =>
    Object.fromEntries(attributes.map(({ key, value }) => [key, value.stringValue]));
  const tool = { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": "shop__getOrder" };
  expect(attributesOf(stages[6])).toMatchObject(tool);
  const [called, refused] = all.filter((span) => span.parentSpanId === MCP_CALLERS_SPAN);
  expect(called).toMatchObject({
    name: "tools/call shop__getOrder",
    links: [{ traceId: TRACE_ID }],
  });
  expect(attributesOf(called)).toMatchObject({
    ...tool,
    "mcp.method.name": "tools/call",
    "mcp.protocol.version": "2025-03-26",
    "jsonrpc.request.id": "7",
  });
  expect(all.filter((span) => span.parentSpanId === called.spanId).map(({ name }) => name)).toEqual(
    ["select", "authorize", "execute"],
  );
  expect([refused.name, attributesOf(refused)["error.type"]]).toEqual(["tools/call", "tool_error"]);

  expect(exported.join("")).toContain("crib-one");
  expect(exported.join("")).not.toContain(PRIVATE);
});
