import { afterAll, beforeAll, expect, test } from "vitest";
import { beginRequest } from "@/lib/platform/request";
import { enterRun } from "@/lib/runs/run-context";
import { getRun } from "@/lib/runs/run-store";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";
import { callTool } from "./call-tool";

let node;
let backend;
let run;

beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
  await node.admin.addSource("orders", ordersSource(backend.url, { access: { everyone: true } }));
  run = await node.admin.startRun({ userId: "ada" });
});
afterAll(() => node.stop().then(backend.close));

async function call(request, more = {}) {
  const ctx = await enterRun(await beginRequest(node.ctx), await getRun(node.ctx, run.id));
  return callTool({ ...ctx, ...more }, { arguments: {}, ...request });
}

test("a read is dropped when its caller leaves, and the source stays in good health", async () => {
  for (let turn = 0; turn < 4; turn++) {
    const caller = new AbortController();
    const dropped = new Promise((resolve) => {
      backend.answer = (_, response) => {
        response.once("close", resolve);
        caller.abort();
      };
    });
    await expect(
      call({ tool: "orders.getOrder" }, { signal: caller.signal }),
    ).rejects.toMatchObject({
      code: "cancelled",
      stage: "execute",
    });
    await dropped;
  }
  expect(backend.requests.map(({ method }) => method)).toEqual(["GET", "GET", "GET", "GET"]);
  backend.answer = () => ({});
  expect(await call({ tool: "orders.getOrder" })).toMatchObject({ status: "ok" });
});

test("a read whose caller has already left is not sent", async () => {
  backend.requests.length = 0;
  const outcome = call({ tool: "orders.getOrder" }, { signal: AbortSignal.abort() });
  await expect(outcome).rejects.toMatchObject({ code: "cancelled" });
  expect(backend.requests).toEqual([]);
});

test("a write is seen through when its caller leaves, and a retry gets its answer", async () => {
  backend.requests.length = 0;
  const caller = new AbortController();
  backend.answer = () => {
    caller.abort();
    return { id: 7 };
  };
  const write = { tool: "orders.createOrder", idempotencyKey: "k" };
  await call(write, { signal: caller.signal });
  expect(await call(write)).toMatchObject({
    replayed: true,
    result: { structuredContent: { id: 7 } },
  });
  expect(backend.requests).toHaveLength(1);
});
