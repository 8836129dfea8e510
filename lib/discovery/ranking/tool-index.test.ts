import { expect, test } from "vitest";
import { modelName } from "@/lib/catalog/tool-name";
import { readDocument, textsOf } from "./document";
import { addTool, createToolIndex, removeTool, setMeaning, toolsNamed } from "./tool-index";

const IDS = ["shop.list", "bank.List", "shop.orders.list", "shop.orders__list", "orders.list"];

function indexed() {
  const index = createToolIndex();
  const tools = IDS.map((id) => {
    const labels = { id, name: modelName(id), sideEffect: "read" as const };
    const reading = readDocument({ ...labels, description: "", inputSchema: {} });
    const tool = addTool(index, reading);
    const vectors = new Map(textsOf(reading.passages).map((text) => [text, Int8Array.of(1, 2)]));
    setMeaning(index, tool, reading.passages, vectors);
    return tool;
  });
  return { index, tools };
}

test.each([
  ["LIST", ["bank.List", "orders.list", "shop.list"]],
  ["bank.list", ["bank.List"]],
  ["Shop__list", ["shop.list"]],
  ["orders.list", ["orders.list", "shop.orders.list"]],
  ["orders__list", ["orders.list", "shop.orders__list"]],
  ["shop__orders__list", ["shop.orders__list"]],
  [modelName("shop.orders.list"), ["shop.orders.list"]],
  ["other.list", []],
])("%s names %j", (text, ids) => {
  const named = toolsNamed(indexed().index, text);
  expect(named.map(({ id }) => id).sort()).toEqual(ids);
});

test("a tool that is removed leaves no name or word behind", () => {
  const { index, tools } = indexed();
  const [kept, ...others] = tools;
  for (const tool of others) removeTool(index, tool);
  expect([...index.titleWords.byWord.keys()]).toEqual(["list"]);
  removeTool(index, kept);
  expect([index.byName.size, index.titleWords.byWord.size]).toEqual([0, 0]);
});
