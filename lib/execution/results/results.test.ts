import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { applyRetention } from "@/lib/worker/retention";
import { outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { connectMcp, MCP_CLIENTS } from "@/test/support/mcp-clients";
import { startTestNode } from "@/test/support/test-node";
import { MAX_KEPT_MB } from "./kept-results";

const rowsOf = (length) => Array.from({ length }, (_, id) => ({ id, name: `secret-row-${id}` }));
const page = { data: rowsOf(300) };
const limits = { result_tokens: 200 };
const first = ({ body }) => JSON.parse(body.result.content[0].text);

let node;
let backend;
let count = 0;
beforeAll(async () => {
  [node, backend] = await Promise.all([startTestNode(), startHttpBackend()]);
});
afterAll(() => Promise.all([node?.stop(), backend?.close()]));
beforeEach(() => {
  backend.requests.length = 0;
  backend.answer = () => page;
});

async function setUp(request = { limits }) {
  const name = `s${++count}`;
  await node.admin.addSource(name, ordersSource(backend.url, { access: { tenants: [name] } }));
  const start = async (asked) => {
    const run = await node.admin.startRun({ tenantId: name }, asked);
    const read = (id, body = {}) =>
      node.as(run.token).send("POST", `runs/${run.id}/results/${id}`, body);
    return { ...run, read };
  };
  return {
    name,
    start,
    run: await start(request),
    get: `${name}.getOrder`,
    create: `${name}.createOrder`,
  };
}

test("without limits a run has two meta-tools and gets results as they were", async () => {
  const { run, get } = await setUp({});
  expect(run.tools.map(({ name }) => name)).toEqual(["search_tools", "execute_tool"]);
  expect(Object.keys(run.tools[1].inputSchema.properties)).toEqual([
    "tool",
    "arguments",
    "idempotencyKey",
  ]);
  const { body } = await run.call(get);
  expect(Object.keys(body)).toEqual(["status", "callId", "result", "http"]);
  expect(body.result).toEqual({
    content: [{ type: "text", text: JSON.stringify(page) }],
    structuredContent: page,
  });

  const selected = await run.call(get, {}, { select: "data[-1].name" });
  expect(selected.body.result).toEqual({ content: [{ type: "text", text: '"secret-row-299"' }] });
  const short = await run.call(get, {}, { maxTokens: "150" });
  const { tool, arguments: args } = JSON.parse(
    /execute_tool (.*)/.exec(short.body.result.content[1].text)[1],
  );
  const next = await run.call(tool, args);
  expect(first(next).data[0]).toEqual(page.data[args.offset]);
  expect(first(next).data.length).toBeLessThan(20);
  expect(first(await run.call(tool, { resultId: args.resultId }, { select: "data[7].id" }))).toBe(
    7,
  );
});

test("a run's limits lie over its agent's", async () => {
  const { name, start } = await setUp();
  await node.admin.ok("PUT", `agents/${name}`, { limits: { result_tokens: 50, schemas: 1 } });
  const run = await start({ agent: name, limits });
  expect(run.limits).toEqual({ result_tokens: 200, schemas: 1 });
  expect(run.tools.map(({ name }) => name)).toEqual([
    "search_tools",
    "execute_tool",
    "read_result",
  ]);
});

test("a write's answer is read and replayed without a second write, and is kept sealed", async () => {
  const { run, create, start } = await setUp();
  const call = (more) =>
    run.call(create, { body: { amount: 1 } }, { idempotencyKey: "k", ...more });
  expect(outcomeOf(await call({ select: "data[" }))).toBe("400 invalid_request");
  expect(backend.requests).toHaveLength(0);

  const { body } = await call();
  const { resultId, totalTokens } = body.shortened;
  expect(totalTokens).toBe(Math.ceil(JSON.stringify(page).length / 3));
  expect(body.result.structuredContent).toBeUndefined();
  const got = [];
  for (let offset = 0; offset !== undefined; ) {
    const reply = await run.read(resultId, { offset, maxTokens: 1000 });
    got.push(...first(reply).data);
    offset = reply.body.nextOffset;
  }
  expect(got).toEqual(page.data);
  const again = await call({ select: "length(data)" });
  expect([again.body.replayed, first(again), again.body.shortened]).toEqual([true, 300, undefined]);
  expect(first(await run.read(again.body.projected.resultId, { select: "data[5].id" }))).toBe(5);
  const unlimited = await (await start({})).call(
    create,
    { body: { amount: 1 } },
    { idempotencyKey: "k" },
  );
  expect(unlimited.body.result.structuredContent).toEqual(page);
  expect(backend.requests).toHaveLength(1);

  const trace = await run.trace();
  expect(trace.events.find(({ stage }) => stage === "execute").detail).toMatchObject({
    resultId,
    resultTokens: totalTokens,
    shortened: true,
  });
  expect(trace.events.at(-1)).toMatchObject({ outcome: "result_read", toolId: create });
  const { rows } = await node.ctx.pool.query(
    "SELECT encode(sealed_result, 'escape') AS kept FROM kept_results",
  );
  expect(JSON.stringify([rows, trace, node.logs])).not.toContain("secret-row");
});

test("only its run reads a result, while its user could make the call, until the run ends", async () => {
  const { run, get, start } = await setUp();
  const { resultId } = (await run.call(get, { id: "7" })).body.shortened;
  const other = await start({ limits });
  expect((await other.read(resultId)).body).toEqual((await other.read("res_none")).body);
  expect(outcomeOf(await other.read(resultId))).toBe("404 not_found");

  for (const patch of [
    { enabled: false },
    { access: { roles: ["boss"] } },
    { allowIf: "arguments.id != '7'" },
  ]) {
    await node.admin.patchTool(get, patch);
    expect(outcomeOf(await run.read(resultId))).toBe("403 not_authorized");
    await node.admin.patchTool(get, { enabled: null, access: null, allowIf: null });
  }
  expect((await run.read(resultId)).status).toBe(200);
  await node.admin.ok("POST", `tools/${get}/versions/1/revoke`, { reason: "It leaks" });
  expect(outcomeOf(await run.read(resultId))).toBe("409 tool_version_revoked");

  await applyRetention(node.ctx, { now: new Date(Date.parse(run.expiresAt) + 1) });
  expect(await node.ctx.db.keptResult.count({ where: { runId: run.id } })).toBe(0);
});

test("a large result is fitted off the event loop with every digit, and the quota drops the oldest", async () => {
  const { run, get } = await setUp();
  const large = JSON.stringify({ data: rowsOf(20_000), last: 0 }).replace(
    /0}$/,
    "1234567890123456789}",
  );
  backend.answer = (_, response) =>
    void response.setHeader("content-type", "application/json").end(large);
  const { resultId } = (await run.call(get)).body.shortened;
  const last = await run.read(resultId, { select: "[last, data[?id == `19999`].id]" });
  expect(last.body.result.content[0].text).toBe("[1234567890123456789,[19999]]");
  expect(node.ctx.rooms.execution.fitting.worker).toBeDefined();

  await node.ctx.db.keptResult.update({
    where: { id: resultId },
    data: { bytes: MAX_KEPT_MB * 2 ** 20 },
  });
  const newer = (await run.call(get)).body.shortened.resultId;
  expect([(await run.read(resultId)).status, (await run.read(newer)).status]).toEqual([404, 200]);
});

test("a backend's error is never projected away", async () => {
  const { run, get } = await setUp();
  backend.answer = (_, response) => void response.writeHead(404).end('{"message":"No such order"}');
  const { body } = await run.call(get, {}, { select: "data" });
  expect([body.status, body.result.content[0].text]).toEqual([
    "tool_error",
    expect.stringContaining("No such order"),
  ]);
});

test.each(MCP_CLIENTS)(
  "a %s client reads a direct tool's result on, across implicit runs",
  async (kind) => {
    const name = `s${++count}`;
    const outputSchema = {
      type: "object",
      properties: { data: { type: "array", minItems: 300 } },
      required: ["data"],
    };
    const handler = () => ({
      content: [{ type: "text", text: JSON.stringify(page) }],
      structuredContent: page,
    });
    const tool = { name: "list", outputSchema, handler };
    const server = await startMcpBackend([tool]);
    onTestFinished(server.close);
    await node.admin.addSource(name, { type: "mcp", url: server.url });
    const agent = { tools: [`${name}.list`], discoverable_tools: [`${name}.*`], limits };
    await node.admin.ok("PUT", `agents/${name}`, agent);
    const principal = { userId: name, tenantId: name };
    const { key } = await node.admin.ok("POST", "keys", {
      kind: "personal",
      name,
      principal,
      agent: name,
    });
    const { client, search } = await connectMcp(node.url, key, kind);
    expect((await client.listTools()).tools.map((one) => one.name)).toContain("read_result");

    const short = await client.callTool({ name: `${name}__list`, arguments: {} });
    expect([short.isError, short.structuredContent]).toEqual([false, undefined]);
    const asked = JSON.parse(/read_result (\{.*\})/.exec(short.content[1].text)[1]);
    server.setTools([tool, { name: "other" }], { notify: false });
    await node.admin.sync(name);
    await search("other");
    for (const call of [
      { name: "read_result", arguments: asked },
      { name: "execute_tool", arguments: { tool: "read_result", arguments: asked } },
    ]) {
      expect(JSON.parse((await client.callTool(call)).content[0].text).data[0]).toEqual(
        page.data[asked.offset],
      );
    }
    expect([await node.ctx.db.run.count({ where: { userId: name } }), server.calls.length]).toEqual(
      [2, 1],
    );
  },
);
