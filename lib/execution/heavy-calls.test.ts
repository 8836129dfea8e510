import { afterAll, beforeAll, expect, test } from "vitest";
import { platformState } from "@/lib/platform/state";
import { chargeBytes, setPayer } from "@/lib/platform/turns";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { startHttpBackend } from "@/test/support/http-backend";
import { connectMcp } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";

const self = { $ref: "#/components/schemas/Filter" };
const group = (op) => ({
  type: "object",
  required: ["op", "of"],
  properties: { of: { type: "array", items: self }, op: { const: op } },
});
const leaf = { type: "object", required: ["n"], properties: { n: { type: "number" } } };
const nested = (levels, last) => (levels ? { op: "or", of: [nested(levels - 1, last)] } : last);

const operation = (operationId, schema) => ({
  post: {
    operationId,
    requestBody: { content: { "application/json": { schema } } },
    responses: { 200: { description: "Done" } },
  },
});
const spec = {
  openapi: "3.1.0",
  info: { title: "Heavy", version: "1" },
  paths: {
    "/find": operation("find", self),
    "/sum": operation("sum", { type: "array", items: { type: "number" } }),
    "/guarded": operation("guarded", { type: "object" }),
    "/gated": operation("gated", { type: "object" }),
  },
  components: { schemas: { Filter: { anyOf: [group("and"), group("or"), leaf] } } },
};

let node;
let backend;

beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
  await node.admin.addSource("heavy", { type: "openapi", baseUrl: backend.url, spec });
});
afterAll(() => node.stop().then(backend.close));

test("a filter as deep as a body may be passes, and a mistake at its bottom is named", async () => {
  const run = await node.admin.startRun();
  expect(outcomeOf(await run.call("heavy.find", { body: nested(30, { n: 1 }) }))).toBe("200 ok");
  const { body } = await run.call("heavy.find", { body: nested(30, { n: true }) });
  expect(body.error.code).toBe("invalid_arguments");
  expect(body.error.message).toContain(`/body${"/of/0".repeat(30)}/n must be number`);
});

test("an array as long as a body may be is repaired and sent whole", async () => {
  const run = await node.admin.startRun();
  const zeros = Array(2_000_000).fill(0);
  expect(outcomeOf(await run.call("heavy.sum", { body: zeros.with(5, "0") }))).toBe("200 ok");
  expect(backend.requests.at(-1).body === JSON.stringify(zeros)).toBe(true);
});

test("a condition over its limit denies or asks, and the operator can see why", async () => {
  const costly = 'arguments.body.text.matches("[a-z]{1,500}@")';
  await node.admin.patchTool("heavy.guarded", { allowIf: `${costly} || true` });
  await node.admin.patchTool("heavy.gated", { approval: `${costly} && false` });
  const run = await node.admin.startRun();
  const outcomes = async (text) => [
    outcomeOf(await run.call("heavy.guarded", { body: { text } })),
    outcomeOf(await run.call("heavy.gated", { body: { text } })),
  ];
  expect(await outcomes("a")).toEqual(["200 ok", "200 ok"]);
  expect(await outcomes("a".repeat(200_000))).toEqual([
    "403 not_authorized",
    "202 approval_required",
  ]);
  const limit = "the limit of 6,000,000 steps";
  await expect.poll(async () => JSON.stringify(await run.trace()), EVENTUALLY).toContain(limit);
  expect(node.logs.find((line) => line.includes("an approval condition"))).toContain(limit);
});

test("a tenant over its share waits at every door while others go on, under the newest authority", async () => {
  const loud = { tenantId: "loud", userId: "user" };
  const [run, other] = await Promise.all([node.admin.startRun(loud), node.admin.startRun()]);
  const mcp = await connectMcp(node.url, run.token);
  const ctx = { ...node.ctx };
  setPayer(ctx, loud);
  chargeBytes(ctx, 1e10);
  const account = platformState(node.ctx).turns.accounts.get("loud");

  const large = { body: Array(20_000).fill(0) };
  const held = Promise.all([
    run.call("heavy.sum", large).then(({ body }) => body),
    run.search("sum").then(({ body }) => body),
    mcp.execute("heavy.sum", large),
    node.admin.send("POST", "runs", { principal: loud }).then(({ body }) => body),
  ]);
  await expect.poll(() => account.waiting.length, EVENTUALLY).toBe(4);
  expect(outcomeOf(await other.call("heavy.sum", { body: [1] }))).toBe("200 ok");
  await node.admin.ok("PUT", "tenants/loud/users/user", { suspended: true });
  account.evenAt = 0;
  expect((await held).map(({ error }) => error?.code)).toEqual(Array(4).fill("not_authorized"));
});
