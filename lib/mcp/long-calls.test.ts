import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { connectMcp, MCP_CLIENTS, postMcp } from "@/test/support/mcp-clients";
import { resultMessage, startRawMcpBackend } from "@/test/support/raw-mcp-backend";
import { startTestNode } from "@/test/support/test-node";

const DONE = '{"content":[{"type":"text","text":"Done"}]}';
const backend = await startRawMcpBackend("sessions-events");
backend.tools = JSON.stringify([
  { name: "read", inputSchema: { type: "object" }, annotations: { readOnlyHint: true } },
  { name: "write", inputSchema: { type: "object" } },
]);
let node;
let run;

beforeAll(async () => {
  node = await startTestNode();
  await node.admin.addSource("slow", { type: "mcp", ...backend.source });
  run = await node.admin.startRun();
});
afterAll(async () => {
  await node?.stop();
  backend.close();
});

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

test.each(MCP_CLIENTS)("the client %s hears of progress before the answer", async (kind) => {
  const { client } = await connectMcp(node.url, run.token, kind);
  const arrived = nextCall();
  let onprogress;
  const heard = new Promise((resolve) => (onprogress = resolve));
  const params = { name: "execute_tool", arguments: { tool: "slow.read", arguments: {} } };
  const answer = client.callTool(params, ...(kind === "1.x" ? [undefined] : []), { onprogress });

  const call = await arrived;
  const { progressToken } = JSON.parse(call.text).params._meta;
  const report = { progress: 1, total: 4, message: "Page one" };
  const method = "notifications/progress";
  call.notify(JSON.stringify({ jsonrpc: "2.0", method, params: { ...report, progressToken } }));
  expect(await heard).toEqual(report);
  call.answer(resultMessage(call.id, DONE));
  expect((await answer).content).toEqual([{ type: "text", text: "Done" }]);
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
