import { afterAll, beforeAll, expect, test } from "vitest";
import { traceText } from "@/cli/text/trace-text";
import { groupRequests } from "@/components/trace/requests";
import { beginRequest } from "@/lib/platform/request";
import { startRun } from "@/lib/runs/start-run";
import { PRINCIPAL } from "@/test/support/api";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";
import { flushTraces } from "./buffer";
import { countActivity } from "./count-activity";

const ORDERS = JSON.stringify(Array.from({ length: 300 }, (_, id) => ({ id, note: "fragile" })));
const answering = (text) => () => ({ content: [{ type: "text", text }] });

let node;
let backend;

beforeAll(async () => {
  node = await startTestNode();
  backend = await startMcpBackend([
    { name: "list_orders", description: "List the orders", handler: answering(ORDERS) },
    { name: "count_orders", description: "Count the orders", handler: answering("300") },
  ]);
  await node.admin.addSource("b", { type: "mcp", url: backend.url });
});
afterAll(() => node.stop().then(backend.close));

const read = (run, resultId) =>
  node.as(run.token).send("POST", `runs/${run.id}/results/${resultId}`, {});

async function activity(range = "24h") {
  await flushTraces(node.ctx);
  return node.admin.ok("GET", `activity?range=${range}`);
}

/** The first pass sees the events, and the second finds them settled. */
async function countAll() {
  await flushTraces(node.ctx);
  await node.ctx.db.activityMark.updateMany({ data: { seenAt: new Date(0) } });
  await countActivity(node.ctx);
  await countActivity(node.ctx, new Date(Date.now() + 31_000));
}

test("a tool's results cost what was sent and read of them, whether or not they are counted yet", async () => {
  const run = await node.admin.startRun({}, { limits: { result_tokens: 200, schemas: 1 } });
  await run.search("orders");
  const { shortened } = (await run.call("b.list_orders")).body;
  await read(run, shortened.resultId);
  await read(run, "res_absent");
  await run.call("b.count_orders");
  const tried = await startRun(
    await beginRequest(node.ctx),
    { principal: PRINCIPAL },
    "playground",
  );
  await node.admin.joinRun(tried).call("b.list_orders");

  const trace = await run.trace();
  const requests = groupRequests(trace.events);
  expect(requests.map(({ kind }) => kind).join(" ")).toBe("start search call read read call");
  const [, , call, page, , small] = requests.map(({ detail }) => detail);
  expect(traceText(trace)).toMatch(
    /Limits +result_tokens=200, schemas=1.*Brief candidates +b\..*tokens, shortened.*read of res_/s,
  );

  const listed = {
    toolId: "b.list_orders",
    results: 1,
    shortened: 1,
    tokensWhole: shortened.totalTokens,
    tokensSent: call.sentTokens + page.sentTokens,
  };
  const whole = small.resultTokens;
  const counted = {
    toolId: "b.count_orders",
    results: 1,
    shortened: 0,
    tokensWhole: whole,
    tokensSent: whole,
  };
  const before = await activity();
  expect(before.costliestResults).toEqual([listed, counted]);
  expect(before.total).toMatchObject({ runs: 1, searches: 1, calls: 2, denials: { authorize: 1 } });

  await countAll();
  expect(await node.ctx.db.resultCount.count()).toBeGreaterThan(0);
  for (const range of ["1h", "30d"]) {
    expect((await activity(range)).costliestResults).toEqual([listed, counted]);
  }

  await run.call("b.count_orders");
  const twice = { ...counted, results: 2, tokensWhole: 2 * whole, tokensSent: 2 * whole };
  expect((await activity()).costliestResults).toEqual([listed, twice]);
  await countAll();
  expect((await activity()).costliestResults).toEqual([listed, twice]);
});

test("a result that an earlier release did not measure is left out", async () => {
  const before = await activity();
  const { id: runId } = await node.admin.startRun();
  const event = { runId, requestId: "req_old", at: new Date(), durationMs: 1, detail: {} };
  await node.ctx.db.traceEvent.create({
    data: { ...event, stage: "execute", outcome: "ok", failed: false, toolId: "b.old", version: 1 },
  });
  await countAll();
  const after = await activity();
  expect(after.total.calls).toBe(before.total.calls + 1);
  expect(after.costliestResults).toEqual(before.costliestResults);
});
