import { once } from "node:events";
import {
  afterAll,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from "vitest";
import { sourcesState } from "@/lib/sources/state";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { connectMcp, MCP_CLIENTS, MCP_WAYS, postMcp } from "@/test/support/mcp-clients";
import { resultMessage, startRawMcpBackend } from "@/test/support/raw-mcp-backend";
import { openRawSession } from "@/test/support/raw-session";
import { startTestNode } from "@/test/support/test-node";
import { startSecondNode } from "@/test/support/two-nodes";

const DONE = '{"content":[{"type":"text","text":"Done"}]}';
const backend = await startRawMcpBackend("sessions-events");
backend.tools = JSON.stringify([
  { name: "read", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  { name: "write", inputSchema: { type: "object" } },
]);
const shop = await startHttpBackend();
let node;
let second;
let run;

beforeAll(async () => {
  node = await startTestNode();
  await node.admin.addSource("slow", { type: "mcp", ...backend.source });
  await node.admin.addSource("shop", ordersSource(shop.url));
  await node.admin.ok("PUT", "agents/desk", { tools: ["slow.read"], discoverable_tools: ["*"] });
  run = await node.admin.startRun({}, { agent: "desk" });
  second = await startSecondNode(node);
});
afterAll(async () => {
  await second?.stop();
  await node?.stop();
  await shop.close();
  backend.close();
});

// Each node numbers its own requests to the backend.
beforeEach(() => void backend.received.splice(0));

const nextCall = () => new Promise((resolve) => (backend.onCall = resolve));
const cancelled = () =>
  backend.received
    .map((text) => JSON.parse(text))
    .flatMap(({ method, params }) =>
      method === "notifications/cancelled" ? params.requestId : [],
    );

function callText(tool, meta = "{}", more = {}) {
  const args = JSON.stringify({ tool, arguments: {}, ...more });
  return `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"execute_tool","_meta":${meta},"arguments":${args}}}`;
}

const write = (idempotencyKey) => ({ tool: "slow.write", arguments: {}, idempotencyKey });
const retry = async (idempotencyKey, tool = "slow.write") =>
  outcomeOf(await run.call(tool, {}, { idempotencyKey }));

describe.each(MCP_CLIENTS.flatMap((kind) => MCP_WAYS.map((over) => [kind, over])))(
  "the client %s, over %s and two nodes,",
  (kind, over) => {
    const connect = () => connectMcp(second.roundRobinUrl, run.token, kind, undefined, over);

    test.each([
      ["execute_tool", { tool: "slow.read", arguments: {} }],
      ["slow__read", {}],
    ])("hears of the progress of %s before the answer", async (name, args) => {
      const { callWith } = await connect();
      const arrived = nextCall();
      let onprogress;
      const heard = new Promise((resolve) => (onprogress = resolve));
      const answer = callWith(name, args, { onprogress });

      const call = await arrived;
      const { progressToken } = JSON.parse(call.text).params._meta;
      const report = { progress: 1, total: 4, message: "Page one" };
      const method = "notifications/progress";
      call.notify(JSON.stringify({ jsonrpc: "2.0", method, params: { ...report, progressToken } }));
      expect(await heard).toEqual(report);
      call.answer(resultMessage(call.id, DONE));
      expect((await answer).content).toEqual([{ type: "text", text: "Done" }]);
    });

    test("cancels a write at its backend, and its outcome is unknown", async () => {
      const { callWith, client } = await connect();
      const errors = [];
      client.onerror = (error) => errors.push(error);
      const key = `${kind} ${over}`;
      const caller = new AbortController();
      const arrived = nextCall();
      const answer = callWith("execute_tool", write(key), { signal: caller.signal });
      const call = await arrived;
      caller.abort();
      await expect(answer).rejects.toThrow();
      await expect.poll(cancelled, EVENTUALLY).toContain(call.id);
      await expect.poll(() => retry(key), EVENTUALLY).toBe("502 outcome_unknown");
      expect(errors).toEqual([]);
    });
  },
);

test("a cancelled OpenAPI write is dropped, is traced and logged as unknown, and harms no health", async () => {
  const own = await node.admin.startRun({ userId: "canceller" });
  const session = await openRawSession(second.roundRobinUrl, own.token, {});
  const arrived = new Promise((resolve) => (shop.answer = (_, response) => void resolve(response)));
  const call = session.execute(1, { tool: "shop.createOrder", arguments: {} });
  const dropped = once(await arrived, "close");
  expect((await session.cancel(1)).status).toBe(202);
  await dropped;
  expect(await call.next()).toBeUndefined();

  const logged = async () => (await node.admin.ok("GET", "calls?user=canceller")).items;
  await expect.poll(logged, EVENTUALLY).toMatchObject([{ outcome: "outcome_unknown" }]);
  const traced = async () => (await own.trace()).events.at(-1);
  await expect.poll(traced, EVENTUALLY).toMatchObject({
    outcome: "outcome_unknown",
    detail: { reason: "its caller cancelled it" },
  });
  for (const ctx of [node.ctx, second.ctx]) {
    expect(sourcesState(ctx).breakers.get("shop")?.failures.size ?? 0).toBe(0);
  }
});

test("a write that is cancelled before it is sent frees its key and its approval", async () => {
  await node.admin.ok("PUT", "policies/ask", { tools: ["shop.createOrder"], approval: true });
  onTestFinished(() => node.admin.ok("DELETE", "policies/ask"));
  const { approvalId } = (await run.call("shop.createOrder")).body;
  await node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
  shop.answer = () => ({});
  const sent = shop.requests.length;

  const session = await openRawSession(node.url, run.token, {});
  const lock = await second.ctx.pool.connect();
  await lock.query("BEGIN; LOCK calls IN SHARE MODE");
  const call = session.execute(1, { ...write("unsent"), tool: "shop.createOrder" });
  const blocked =
    "SELECT FROM pg_locks WHERE relation = 'calls'::regclass AND mode = 'RowExclusiveLock'";
  await expect
    .poll(async () => (await lock.query(blocked)).rowCount, EVENTUALLY)
    .toBeGreaterThan(0);
  await session.cancel(1);
  await lock.query("COMMIT").finally(() => lock.release());
  await call.next();

  expect(shop.requests).toHaveLength(sent);
  expect(await retry("unsent", "shop.createOrder")).toBe("200 ok");
});

test("a cancellation stops only the call of its own caller, session and id", async () => {
  const stranger = await node.admin.startRun({ userId: "stranger" });
  const mine = await openRawSession(node.url, run.token, {});
  const others = [
    await openRawSession(node.url, run.token, {}),
    await openRawSession(node.url, run.token),
  ];
  const arrived = nextCall();
  const call = mine.execute(7, write("mine"));
  const { id, answer } = await arrived;
  for (const other of others) await other.cancel(7);
  await mine.cancel(7, stranger.token);
  await mine.cancel(8);
  answer(resultMessage(id, DONE));
  expect((await call.next()).result.isError).toBe(false);
});

describe("a caller with no session", () => {
  test("cancels on any node, and is told what came of it", async () => {
    const { execute, cancel } = await openRawSession(second.roundRobinUrl, run.token);
    const arrived = nextCall();
    const call = execute(1, write("sessionless"));
    await arrived;
    await cancel(1);
    expect((await call.json()).error.code).toBe("outcome_unknown");
  });

  test("stops nothing with a cancellation that came late, or that fits two calls", async () => {
    const { execute, cancel } = await openRawSession(node.url, run.token);
    await cancel(2);
    const calls = [];
    for (const key of ["one", "two"]) {
      const arrived = nextCall();
      calls.push({ ...execute(2, write(key)), ...(await arrived) });
    }
    await cancel(2);
    for (const { id, answer, next } of calls) {
      answer(resultMessage(id, DONE));
      expect((await next()).result.isError).toBe(false);
    }
  });
});

test("a silent call of 2025 keeps its connection alive", async () => {
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => vi.useRealTimers());
  const arrived = nextCall();
  const reply = postMcp(node.url, run.token, callText("slow.read"));
  const call = await arrived;
  vi.advanceTimersByTime(15_000);
  const response = await reply;
  call.answer(resultMessage(call.id, DONE));
  expect(await response.text()).toMatch(/^: keepalive\n\nevent: message\ndata: .*"Done".*\n\n$/);
});

test.each([
  [{ accept: "application/json" }, 406],
  [{ "mcp-protocol-version": "1999-01-01" }, 400],
])("a call with the headers %j is refused", async (headers, status) => {
  expect((await postMcp(node.url, run.token, callText("slow.read"), headers)).status).toBe(status);
});

describe.each([
  ["MCP 2025", () => "mcp", (tool, more) => callText(tool, "{}", more)],
  [
    "HTTP",
    () => `v1/runs/${run.id}/calls`,
    (tool, more) => JSON.stringify({ tool, arguments: {}, ...more }),
  ],
])("when a caller hangs up over %s", (name, path, bodyOf) => {
  async function hangUp(tool, more) {
    const caller = new AbortController();
    const arrived = nextCall();
    const reply = fetch(`${node.url}/api/${path()}`, {
      method: "POST",
      body: bodyOf(tool, more),
      signal: caller.signal,
      headers: {
        accept: "application/json, text/event-stream",
        "content-type": "application/json",
        authorization: `Bearer ${run.token}`,
      },
    });
    const call = await arrived;
    caller.abort();
    await expect(reply).rejects.toThrow();
    return call;
  }

  test("a read is cancelled, and a write runs on for the retry to find", async () => {
    const key = { idempotencyKey: name };
    const write = await hangUp("slow.write", key);
    const read = await hangUp("slow.read");
    await expect.poll(cancelled, { timeout: 30_000 }).toContain(read.id);
    expect(cancelled()).not.toContain(write.id);

    write.answer(resultMessage(write.id, DONE));
    await expect
      .poll(async () => (await run.call("slow.write", {}, key)).body, { timeout: 30_000 })
      .toMatchObject({ status: "ok", replayed: true });
  });
});
