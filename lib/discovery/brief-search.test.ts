import { afterAll, beforeAll, expect, test } from "vitest";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";
import { summaryOf } from "./portion";

let node;
let backend;
beforeAll(async () => {
  const description = (n) => `List the invoices of region ${n}. Sorted by date.\nGET /invoices`;
  const tools = Array.from({ length: 15 }, (_, n) => ({
    name: `invoices_${n}`,
    description: description(n),
  }));
  [node, backend] = await Promise.all([
    startTestNode({ TOOLCRIB_RUN_LIMITS: "result_tokens=900, schemas=1" }),
    startMcpBackend(tools),
  ]);
  await node.admin.addSource("shop", { type: "mcp", url: backend.url });
  await node.admin.patchTool("shop.invoices_1", { card: { job: "Card prose about invoices" } });
  await node.admin.ok("PUT", "agents/plain", { discoverable_tools: ["shop.*"] });
});
afterAll(() => Promise.all([node?.stop(), backend?.close()]));

const idsOf = (tools) => tools.map(({ id }) => id);

test("the setting makes searches brief in runs that have no agent, in the same order", async () => {
  const [brief, plain] = [
    await node.admin.startRun(),
    await node.admin.startRun({}, { agent: "plain" }),
  ];
  expect([brief.limits, plain.limits]).toEqual([{ result_tokens: 900, schemas: 1 }, undefined]);
  const whole = (await plain.search("list invoices", { limit: 12 })).body;
  expect(Object.keys(whole)).toEqual(["status", "tools"]);

  const { tools, more } = (await brief.search("list invoices")).body;
  expect(tools).toEqual(whole.tools.slice(0, 1));
  expect(idsOf(more)).toEqual(idsOf(whole.tools.slice(1)));
  expect(more[3]).toEqual({
    id: more[3].id,
    summary: expect.stringMatching(/^List .* \d+\.$/),
    sideEffect: "write",
  });
  const { candidates, events } = await brief.trace();
  expect(idsOf(candidates)).toEqual(idsOf(whole.tools));
  expect(events[2].detail.candidates.filter((one) => one.brief)).toHaveLength(11);
});

test("a search's own numbers win, and an id gives that schema alone", async () => {
  const run = await node.admin.startRun();
  const sizes = async (more) => {
    const { body } = await run.search("list invoices", more);
    return [body.tools.length, body.more.length];
  };
  expect(await sizes({ schemas: 3, limit: 4 })).toEqual([3, 1]);
  expect(await sizes({ schemas: 0 })).toEqual([0, 12]);
  expect(await sizes({ maxTokens: 1 })).toEqual([1, 0]);
  const { body } = await run.search("shop.invoices_14", { schemas: 0 });
  expect([idsOf(body.tools), body.more]).toEqual([["shop.invoices_14"], []]);
});

test("brief entries are candidates in the gate", async () => {
  const principal = { userId: "u", tenantId: "t" };
  const listed = (await (await node.admin.startRun()).search("list invoices")).body.more.at(-1).id;
  const passes = async (more) => {
    const cases = [{ query: "list invoices", principal, acceptable: [], ...more }];
    return (await node.admin.ok("POST", "evals?wait=true", { cases })).passed;
  };
  expect(await passes({ acceptable: [listed] })).toBe(true);
  expect(await passes({ forbidden: [listed] })).toBe(false);
});

test.each([
  ["Create a file\n\nPOST /repos", "Create a file"],
  ["Reads a file from disk,\nwhole. Use it often.", "Reads a file from disk, whole."],
  ["Search, e.g. by name", "Search, e.g. by name"],
  ["word ".repeat(40), `${"word ".repeat(19)}word…`],
  ["", ""],
])("the summary of %j is %j", (description, summary) => {
  expect(summaryOf(description)).toBe(summary);
});
