import { describe, expect, it, onTestFinished, vi } from "vitest";
import { PRINCIPAL as principal } from "@/test/support/api";
import { LONG_ID, openShop } from "./fixtures/shop";
import { createToolbox, ExactNumber, stringifyJson } from "./index";
import { responsesTools } from "./openai";

const { changeTip, client, dispatched, node, voided } = await openShop();

describe("the toolbox", () => {
  const open = async (options, request) =>
    createToolbox(await client.startRun({ principal, ...request }), options);
  const execute = (toolbox, tool, args = {}) =>
    toolbox.answer({ name: "execute_tool", input: { tool, arguments: args } });
  const search = (toolbox, query) => toolbox.answer({ name: "search_tools", input: { query } });

  it("tells the model that a call is pending, or waits for the operator if asked to", async () => {
    const told = await execute(await open(), "shop.drop_order");
    expect(told).toMatchObject({
      isError: true,
      text: expect.stringContaining("approval_required"),
    });

    const onApprovalRequired = ({ approvalId }) =>
      node.admin.ok("POST", `approvals/${approvalId}`, { decision: "approve" });
    const patient = await open({ approvalTimeoutMs: 30_000, onApprovalRequired });
    expect(await execute(patient, "shop.drop_order", { order: 1 })).toMatchObject({
      isError: false,
    });
    expect(dispatched()).toEqual([{ order: 1 }]);
  });

  it("refuses a tool that the model was never shown, once the run has been replaced", async () => {
    const toolbox = await open();
    await changeTip();
    expect((await execute(toolbox, "shop.tip")).text).toContain("tool_version_revoked");
    expect((await execute(toolbox, "shop.tip")).text).toContain("tool_not_found");
    expect(dispatched()).toEqual([]);
  });

  it("keeps the versions that an earlier adapter found", async () => {
    const earlier = await open();
    await search(earlier, "leave a tip");
    await changeTip();
    expect((await execute(await open({ found: earlier.found() }), "shop.tip")).text).toContain(
      "tool_not_found",
    );
  });

  it("sends a framework's outdated direct tool through execute_tool", async () => {
    const toolbox = await open({}, { agent: "waiter" });
    const direct = {
      name: "shop__tip",
      input: { amount: 5 },
      definition: toolbox.run().tools.at(-1),
    };
    await changeTip();
    await toolbox.answer(direct);
    expect((await toolbox.answer(direct)).text).toContain("through execute_tool");
    await execute(toolbox, "shop.tip", { amount: 500 });
    expect(dispatched()).toEqual([{ amount: 500 }]);
  });

  it("starts one fresh run for searches that find theirs expired", async () => {
    const run = await client.startRun({ principal });
    const renew = vi.fn(run.renew);
    vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(run.expiresAt) + 1000 });
    onTestFinished(() => void vi.useRealTimers());
    const toolbox = createToolbox({ ...run, renew });
    const answers = await Promise.all([search(toolbox, "tip"), search(toolbox, "parcel")]);
    expect(answers.map(({ found }) => found[0].id)).toEqual(["shop.tip", "shop.find_parcel"]);
    expect(renew).toHaveBeenCalledOnce();
  });

  it.each([
    ["search_tools", '{"query": '],
    ["search_tools", {}],
    ["execute_tool", { arguments: {} }],
    ["execute_tool", { tool: "shop.tip", arguments: [1] }],
  ])("answers a malformed %s call (%j) and does not throw", async (name, input) => {
    const answer = await (await open()).answer({ name, input });
    expect(answer).toMatchObject({
      isError: true,
      text: expect.stringContaining("invalid_request"),
    });
  });

  it("leaves to the server what it can repair", async () => {
    const toolbox = await open();
    const search = (limit) =>
      toolbox.answer({ name: "search_tools", input: { query: "an order or a parcel", limit } });
    expect((await search("1")).found).toHaveLength(1);
    expect((await search(null)).found.length).toBeGreaterThan(1);
    await execute(toolbox, "ledger.void", `{"id":${LONG_ID}}`);
    await execute(toolbox, "ledger.void", null);
    expect(voided()).toEqual([`{"id":${LONG_ID}}`, "{}"]);
  });

  it("keeps an idempotency key that the model wrote as a number", async () => {
    const toolbox = await open();
    for (const key of [LONG_ID, LONG_ID, LONG_ID + 1n]) {
      const input = `{"tool":"shop.tip","arguments":{},"idempotencyKey":${key}}`;
      await toolbox.answer({ name: "execute_tool", input });
    }
    expect(dispatched()).toHaveLength(2);
  });

  it("names a direct tool's arguments back, inside JSON text too, but takes no two values", async () => {
    const toolbox = await open({}, { agent: "clerk" });
    await toolbox.answer({ name: "ledger__void", input: { where: `{"_gt":${LONG_ID}}` } });
    await execute(toolbox, "ledger.void", { where: { _gt: 2 } });
    const twice = await execute(toolbox, "ledger.void", { where: { _gt: 2, $gt: 3 } });
    expect(twice.text).toContain("/where/$gt is also given as _gt");
    expect(voided()).toEqual([`{"where":{"$gt":${LONG_ID}}}`, '{"where":{"$gt":2}}']);
  });

  it("sends no parsed number that may have been rounded, however round it looks", async () => {
    const answer = await execute(await open(), "ledger.void", { where: { ids: [1, 1e18] } });
    expect(answer).toMatchObject({ isError: true, text: expect.stringContaining("/where/ids/1") });
    expect(voided()).toEqual([]);
  });

  it("writes a found schema with every digit, and gives programs one that is valid JSON Schema", async () => {
    const { text, found } = await search(await open(), "void an entry");
    expect(text).toContain('"maximum":9223372036854775807');
    expect(text).toContain(`"enum":[${LONG_ID}]`);
    expect(JSON.stringify(found[0].inputSchema)).toContain('"maximum":9223372036854776000');
  });

  it("throws when the token is refused, which no model can mend", async () => {
    const run = client.resumeRun({ ...(await client.startRun({ principal })), token: "wrong" });
    await expect(search(createToolbox(run), "tip")).rejects.toMatchObject({
      code: "unauthenticated",
    });
  });

  it("does not let a failed native search pass for an empty one", async () => {
    const toolcrib = responsesTools(await client.startRun({ principal }), { nativeSearch: true });
    const output = [{ type: "tool_search_call", execution: "client", call_id: "c", arguments: {} }];
    expect(await toolcrib.answer({ output })).toMatchObject([
      { call_id: "c", tools: [] },
      { role: "developer", content: expect.stringContaining("invalid_request") },
    ]);
  });

  it("does not dispatch again when the model repeats a call of unknown outcome", async () => {
    const toolbox = await open();
    expect((await execute(toolbox, "shop.wire_money", { a: 1, b: 2 })).text).toContain(
      "outcome_unknown",
    );
    expect((await execute(toolbox, "shop.wire_money", { b: "2", a: 1 })).text).toContain(
      "outcome_unknown",
    );
    expect(dispatched()).toHaveLength(1);
  });
});

describe("a program's numbers", () => {
  it("arrive and come back with every digit", async () => {
    const run = await client.startRun({ principal });
    const amount = new ExactNumber("0.1234567890123456789");
    const { result } = await run.call("ledger.void", { id: LONG_ID, amount });
    expect(voided()).toEqual([`{"id":${LONG_ID},"amount":${amount}}`]);
    expect(stringifyJson(result.structuredContent)).toBe(voided()[0]);
    expect(BigInt(result.structuredContent.id)).toBe(LONG_ID);
  });

  it("decide a rule by their last digit, in a renewed run too", async () => {
    const when = `context.account == ${LONG_ID} && input.order == ${LONG_ID}`;
    await node.admin.patchTool("ledger.void", { access: { when } });
    onTestFinished(() => node.admin.patchTool("ledger.void", { access: null }));
    const input = { order: new ExactNumber(String(LONG_ID)) };
    const count = async (account) =>
      (await (await client.startRun({ principal, context: { account }, input })).renew())
        .eligibleCount;
    expect(await count(LONG_ID)).toBe((await count(LONG_ID + 1n)) + 1);
  });

  it("are sent as they are if they are round quantities", async () => {
    const run = await client.startRun({ principal });
    await run.call("ledger.void", { all: [1e21, 5e18, 1_700_000_000_123 * 1e6], at: new Date(0) });
    expect(voided()).toEqual([
      '{"all":[1e+21,5000000000000000000,1700000000123000000],"at":"1970-01-01T00:00:00.000Z"}',
    ]);
  });

  it.each([Number(LONG_ID), -(2 ** 53), Number.NaN, Number.POSITIVE_INFINITY])(
    "are refused if they would arrive as another, like %d",
    async (id) => {
      const run = await client.startRun({ principal });
      await expect(run.call("ledger.void", { ids: [id] })).rejects.toMatchObject({
        code: "invalid_arguments",
        details: { problems: [{ path: "/ids/0" }] },
      });
      await expect(client.startRun({ principal, context: { id } })).rejects.toMatchObject({
        code: "invalid_request",
      });
      expect(voided()).toEqual([]);
    },
  );
});
