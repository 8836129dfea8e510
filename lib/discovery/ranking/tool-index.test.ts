import { expect, test } from "vitest";
import { modelName } from "@/lib/catalog/tool-name";
import { readDocument } from "./document";
import { addTool, createToolIndex, removeTool, toolsNamed } from "./tool-index";

const IDS = ["shop.list", "bank.List", "shop.orders.list", "shop.orders__list", "orders.list"];

function indexed() {
  const index = createToolIndex();
  const tools = IDS.map((id) => {
    const labels = { id, name: modelName(id), sideEffect: "read" as const };
    return addTool(index, readDocument({ ...labels, description: "", inputSchema: {} }));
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

test("a tool that is removed leaves no name behind", () => {
  const { index, tools } = indexed();
  for (const tool of tools) removeTool(index, tool);
  expect(index.byName.size).toBe(0);
});
