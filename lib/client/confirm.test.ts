import { generateText, simulateReadableStream, stepCountIs, streamText } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { PRINCIPAL as principal } from "@/test/support/api";
import { ADMIN_KEY } from "@/test/support/test-node";
import { aiSdkTools, recordDenials } from "./ai-sdk";
import { LONG_ID, openShop } from "./fixtures/shop";
import { createClient, createToolbox, stringifyJson } from "./index";

const { dispatched, node, voided } = await openShop();
const { key } = await node.admin.ok("POST", "keys", { kind: "service", name: "Shop" });
const product = (options = {}) => createClient({ url: node.url, key, ...options });
const start = (options = {}) => product(options).startRun({ principal });
const RETURN = "shop.return_order";

async function approvalsOf(run) {
  const { items } = await product().approvals.list({ tenant: "tenant-a", user: "user-1" });
  return items.filter(({ runId }) => runId === run.id);
}
async function askFor(tool, approver) {
  await node.admin.ok("PUT", "policies/more", { tools: [tool], approval: true, approver });
  onTestFinished(() => node.admin.send("DELETE", "policies/more"));
}

describe("confirm", () => {
  it("is shown the call as recorded, with every digit, and a yes sends it once", async () => {
    await askFor("ledger.void", "user");
    const confirm = vi.fn(() => ({ approved: true, reason: "A duplicate" }));
    const run = await start({ confirm });
    const call = () => run.call("ledger.void", { id: String(LONG_ID) }, { idempotencyKey: "job" });
    expect(await call()).toMatchObject({ status: "ok" });
    expect(await call()).toMatchObject({ replayed: true });

    expect(confirm).toHaveBeenCalledOnce();
    const [shown] = confirm.mock.calls[0];
    expect(shown).toMatchObject({ ...principal, description: "Void an entry" });
    expect([stringifyJson(shown.arguments)]).toEqual(voided());
    expect(voided()).toEqual([`{"id":${LONG_ID}}`]);
    expect(await approvalsOf(run)).toMatchObject([{ status: "used", reason: "A duplicate" }]);
  });

  it("approves nothing without a clear yes", async () => {
    const run = await start();
    for (const answer of [undefined, null, "yes", 1, {}, { approved: "true" }]) {
      const outcome = await run.call(RETURN, {}, { confirm: () => answer });
      expect(outcome).toMatchObject({ status: "approval_required", approver: "user" });
    }
    const confirm = () => Promise.reject(new Error("The dialog crashed"));
    await expect(run.call(RETURN, {}, { confirm })).rejects.toThrow("The dialog crashed");
    const stop = new AbortController();
    const late = { signal: stop.signal, confirm: () => stop.abort(new Error("Gone")) ?? true };
    await expect(run.call(RETURN, {}, late)).rejects.toThrow("Gone");
    expect(await approvalsOf(run)).toMatchObject([{ status: "pending" }]);
    expect(dispatched()).toEqual([]);
  });

  it("is not asked about an operator's approval, even by an admin key", async () => {
    const confirm = vi.fn(() => true);
    const outcome = await (await start({ confirm, key: ADMIN_KEY })).call("shop.drop_order");
    expect(outcome).toMatchObject({ status: "approval_required", approver: "operator" });
    expect(confirm).not.toHaveBeenCalled();
  });

  it("sends nothing after a no, though the policy went while the user thought", async () => {
    await askFor("shop.photo", "user");
    const confirm = () => node.admin.ok("DELETE", "policies/more").then(() => false);
    const denied = { code: "approval_denied", details: { deniedBy: "user" } };
    await expect((await start({ confirm })).call("shop.photo")).rejects.toMatchObject(denied);
    expect(dispatched()).toEqual([]);
  });

  it("leaves the call to an operator if a policy tightened while the user thought", async () => {
    const confirm = () => askFor(RETURN, "operator").then(() => true);
    expect(await (await start({ confirm })).call(RETURN)).toMatchObject({ approver: "operator" });
    expect(dispatched()).toEqual([]);
  });

  it("gets through when the reply to its decision is lost", async () => {
    let lost = 0;
    async function lossy(url, init) {
      const reply = await fetch(url, init);
      if (init.method === "POST" && url.includes("/apr_") && lost++ === 0) throw new Error("Reset");
      return reply;
    }
    await (await start({ fetch: lossy, confirm: () => true })).call(RETURN, { order: 1 });
    expect([lost, dispatched()]).toEqual([2, [{ order: 1 }]]);
  });

  it("says that a run's token is not enough, before it troubles the user", async () => {
    const { id, token } = await start();
    const confirm = vi.fn(() => true);
    const resumed = createClient({ url: node.url, confirm }).resumeRun({ id, token });
    await expect(resumed.call(RETURN)).rejects.toThrow(/token cannot confirm.*needs a key/);
    expect(confirm).not.toHaveBeenCalled();
  });

  it("cannot be given by the model, and the product can decide later", async () => {
    const toolbox = createToolbox(await start());
    const input = { tool: RETURN, arguments: {}, confirm: true, approved: true, user: principal };
    const told = JSON.parse((await toolbox.answer({ name: "execute_tool", input })).text);
    expect(told.message).toContain("the user must confirm");
    expect(dispatched()).toEqual([]);
    const user = { ...principal, roles: ["more than ids"] };
    await product().approvals.decide(told.approvalId, { decision: "approve", user });
    expect(await toolbox.answer({ name: "execute_tool", input })).toMatchObject({ isError: false });
  });
});

/** Makes the next of `inputs` at each turn, always under the same id, and then stops. */
function modelCalling(inputs) {
  const usage = { inputTokens: {}, outputTokens: {} };
  function turn() {
    const input = JSON.stringify(inputs.shift());
    const call = { type: "tool-call", toolCallId: "call_0", toolName: "execute_tool", input };
    const finishReason = { unified: input ? "tool-calls" : "stop" };
    return { content: input ? [call] : [], finishReason, usage, warnings: [] };
  }
  return new MockLanguageModelV3({
    doGenerate: async () => turn(),
    async doStream() {
      const { content, ...end } = turn();
      return {
        stream: simulateReadableStream({ chunks: [...content, { type: "finish", ...end }] }),
      };
    },
  });
}

describe.each([
  ["generateText", generateText],
  ["streamText", streamText],
])("the AI SDK's approval flow in %s", (_, generate) => {
  const returning = (order) => ({ tool: RETURN, arguments: { order } });

  /** As another process would serve it: nothing is shared but JSON. */
  async function serve(run, history, inputs = [], options = {}) {
    const [started, messages] = JSON.parse(JSON.stringify([run, history]));
    const resumed = product().resumeRun(started);
    await recordDenials(resumed, messages);
    const tools = aiSdkTools(resumed, options);
    const model = modelCalling([...inputs]);
    const result = await generate({ model, tools, messages, stopWhen: stepCountIs(5) });
    const request = (await result.content).find(({ type }) => type === "tool-approval-request");
    const all = [...messages, ...(await result.response).messages];
    function answered(approved, reason) {
      const { approvalId } = request;
      const content = [{ type: "tool-approval-response", approvalId, approved, reason }];
      return [...all, { role: "tool", content }];
    }
    return { request, answered, text: JSON.stringify(all) };
  }
  const GO = [{ role: "user", content: "Go." }];

  it("sends nothing before the yes, and once however often it is posted", async () => {
    const run = await start();
    const { answered } = await serve(run, GO, [returning(1)]);
    expect(dispatched()).toEqual([]);
    expect(await approvalsOf(run)).toMatchObject([{ status: "pending" }]);

    const messages = answered(true, "Wrong size");
    await Promise.all([serve(run, messages), serve(run, messages)]);
    expect((await serve(await start(), messages)).text).not.toMatch(/error-text|denied/);
    expect(dispatched()).toEqual([{ order: 1 }]);
    expect(await approvalsOf(run)).toMatchObject([
      { status: "used", decidedBy: "user:tenant-a/user-1", reason: "Wrong size" },
    ]);
  });

  it("takes the yes in a fresh run, and asks anew when the model repeats the call", async () => {
    const { answered } = await serve(await start(), GO, [returning(2)]);
    const run = await start();
    expect((await serve(run, answered(true), [returning(2)])).request).toBeDefined();
    expect(dispatched()).toEqual([{ order: 2 }]);
    expect(await approvalsOf(run)).toMatchObject([{ status: "pending" }, { status: "used" }]);
  });

  it("records a denial, and sends nothing", async () => {
    const run = await start();
    const { answered } = await serve(run, GO, [returning(3)]);
    expect((await serve(run, answered(false, "Keep it"))).text).toContain("execution-denied");
    expect(await approvalsOf(run)).toMatchObject([{ status: "denied", reason: "Keep it" }]);
    expect(dispatched()).toEqual([]);
  });

  it("does not take a yes for a later call that has the same id", async () => {
    const run = await start();
    const messages = (await serve(run, GO, [returning(4)])).answered(true);
    const other = { toolCallId: "call_0", toolName: "execute_tool", input: returning(5) };
    messages.splice(-1, 0, { role: "assistant", content: [{ type: "tool-call", ...other }] });
    await serve(run, messages);
    expect((await approvalsOf(run)).map(({ status }) => status)).toEqual(["pending", "pending"]);
    expect(dispatched()).toEqual([]);
  });

  it("asks about no call that needs nobody or an operator, nor if it is turned off", async () => {
    const free = { tool: "shop.tip", arguments: { amount: 5 } };
    const on = await serve(await start(), GO, [free, { tool: "shop.drop_order", arguments: {} }]);
    const off = await serve(await start(), GO, [returning(6)], { needsApproval: false });
    expect([on.request, off.request]).toEqual([undefined, undefined]);
    expect(on.text).toContain("an operator must approve");
    expect(off.text).toContain("the user must confirm");
    expect(dispatched()).toEqual([{ amount: 5 }]);
  });
});

describe("the AI SDK is left out of it", () => {
  const asks = (run, options) => "needsApproval" in aiSdkTools(run, options).execute_tool;

  it("by a program that has its own way to ask, or no key to relay an answer", async () => {
    const run = await start();
    const confirm = () => true;
    for (const own of [{ confirm }, { onApprovalRequired() {} }, { approvalTimeoutMs: 1 }]) {
      expect(asks(run, own)).toBe(false);
    }
    expect(asks(await start({ confirm }))).toBe(false);
    expect(asks(createClient({ url: node.url }).resumeRun(run))).toBe(false);
    expect(asks(run, { approvalTimeoutMs: 1, needsApproval: true })).toBe(true);
  });

  it("in a run none of whose own tools asks its user", async () => {
    const startClerk = () => product().startRun({ principal, agent: "clerk" });
    const run = await startClerk();
    expect([run.asksUser, asks(run)]).toEqual([undefined, false]);
    await askFor("ledger.void", "user");
    expect(asks(await startClerk())).toBe(true);
  });
});
