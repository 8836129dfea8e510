import { describe, expect, it, onTestFinished, vi } from "vitest";
import { PRINCIPAL as principal } from "@/test/support/api";
import { anthropicTools } from "./anthropic";
import { LONG_ID, openShop, SHELVES } from "./fixtures/shop";
import { createToolbox } from "./index";
import { responsesTools } from "./openai";

const { changeTip, client, dispatched, node } = await openShop();
const limits = { result_tokens: 100, schemas: 0 };
const resultIdIn = (text) => /res_\w+/.exec(text)?.[0];

describe("a program", () => {
  it("reads every item of a shortened result, under limits that a renewal keeps", async () => {
    const renewed = await (await client.startRun({ principal, limits })).renew();
    const run = client.resumeRun(JSON.parse(JSON.stringify(renewed)));
    const { tools, more } = await run.search("list the shelves");
    expect([tools, run.limits]).toEqual([[], limits]);
    const { shortened } = await run.call(more[0]);

    const read = [];
    for (let offset = 0; offset !== undefined; ) {
      const page = await run.readResult(shortened.resultId, { select: "[].label", offset });
      read.push(...JSON.parse(page.result.content[0].text));
      offset = page.nextOffset;
    }
    expect(read).toEqual(SHELVES.map(({ label }) => label));
    expect(dispatched()).toHaveLength(1);
  });

  it("keeps its projection while it waits for an approval", async () => {
    const run = await client.startRun({ principal });
    const pending = await run.call("shop.drop_order", { order: 7 }, { select: "order" });
    await node.admin.ok("POST", `approvals/${pending.approvalId}`, { decision: "approve" });
    expect((await pending.wait()).result.content[0].text).toBe("7");
  });
});

describe("a model", () => {
  async function open(request = { limits }) {
    const toolbox = createToolbox(await client.startRun({ principal, ...request }));
    const ask = async (name, input) => (await toolbox.answer({ name, input })).text;
    return {
      toolbox,
      ask,
      search: (query) => ask("search_tools", { query }),
      execute: (tool, args = {}, more = {}) =>
        ask("execute_tool", { tool, arguments: args, ...more }),
    };
  }

  it("has select and maxTokens passed on, and reads through execute_tool in any run", async () => {
    const { execute } = await open({});
    const list = (fitting) => execute("shop.list_shelves", {}, fitting);
    expect(await list({ select: "length(@)", maxTokens: null })).toMatch(/^100\b/);
    expect(await list({ select: "[", maxTokens: null })).toContain("invalid_request");
    const resultId = resultIdIn(await list({ select: null, maxTokens: "100" }));
    expect(await execute("read_result", { resultId }, { select: "[-1].shelf" })).toBe("99");
  });

  it("reads a result from the run that made it after a renewal, until that run ends", async () => {
    const { ask, execute, toolbox } = await open();
    const first = toolbox.run();
    const resultId = resultIdIn(await execute("shop.list_shelves"));
    await changeTip();
    await execute("shop.tip");
    expect(toolbox.run().id).not.toBe(first.id);
    expect(await ask("read_result", { resultId, select: "[-1].shelf", offset: null })).toBe("99");
    expect(await ask("read_result", { resultId: ".." })).toContain("invalid_request");

    vi.useFakeTimers({ toFake: ["Date"], now: Date.parse(first.expiresAt) + 1000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await ask("read_result", { resultId })).toMatch(/run_expired.*do not repeat a write/);
  });

  it("calls a tool of `more`, after a renewal only once the fresh run has listed it", async () => {
    const { execute, search } = await open();
    expect(await search("leave a tip")).toContain('"more":[{"id":"shop.tip"');
    await changeTip();
    expect(await execute("shop.tip", { amount: 1 })).toContain("tool_version_revoked");
    expect(await execute("shop.tip", { amount: 2 })).toContain("tool_not_found");
    await search("leave a tip");
    await execute("shop.tip", { amount: 3 });
    expect(dispatched()).toEqual([{ amount: 3 }]);
  });

  it("is sent for the new schema of a changed tool that `more` lists", async () => {
    const { execute, search } = await open();
    await search("shop.tip");
    await changeTip();
    await execute("shop.tip", { amount: 1 });
    await search("leave a tip");
    expect(await execute("shop.tip", { amount: 2 })).toContain("Search for its id, shop.tip");
    await search("shop.tip");
    await execute("shop.tip", { amount: 3 });
    expect(dispatched()).toEqual([{ amount: 3 }]);
  });

  it("is shown an unseen schema with every digit, and a warning", async () => {
    const { execute } = await open();
    expect(await execute("ledger.void", { id: true })).toContain(`"enum":[${LONG_ID}]`);
    expect(await execute("shop.tip", { amuont: 1 })).toMatch(/^\{"amuont":1\}\n.*amuont/);
  });

  it("has whole definitions from a provider's own search, whatever the limits", async () => {
    const run = await client.startRun({ principal, limits });
    const input = { query: "leave a tip" };
    const [block] = await anthropicTools(run, { nativeSearch: true }).answer({
      content: [{ type: "tool_use", id: "c", name: "search_tools", input }],
    });
    expect(block.content[0]).toEqual({ type: "tool_reference", tool_name: "shop__tip" });
    const [item] = await responsesTools(run, { nativeSearch: true }).answer({
      output: [{ type: "tool_search_call", execution: "client", call_id: "c", arguments: input }],
    });
    expect(item.tools[0].name).toBe("shop__tip");
  });

  it("is given execute_tool beside a provider's search once a note names it", async () => {
    await node.admin.patchTool("shop.list_shelves", { overlay: { select: "[0]" } });
    onTestFinished(() => node.admin.patchTool("shop.list_shelves", { overlay: null }));
    const toolcrib = anthropicTools(await client.startRun({ principal }), { nativeSearch: true });
    const names = () => toolcrib.tools().map(({ name }) => name);
    expect(names()).toEqual(["search_tools"]);
    const [{ content }] = await toolcrib.answer({
      content: [{ type: "tool_use", id: "c", name: "shop__list_shelves", input: {} }],
    });
    expect(content[0].text).toContain("execute_tool");
    expect(names()).toEqual(["search_tools", "execute_tool"]);
  });
});
