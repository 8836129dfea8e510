import { expect, test } from "vitest";
import { agentSchema } from "./agent";
import { placerOf, selectionOf } from "./selection";

const subject = { principal: { userId: "u", tenantId: "t" }, context: { on: true }, input: {} };
const place = (agent, sideEffect = "read") =>
  placerOf(selectionOf(agentSchema.parse(agent), subject))("b.list_x", sideEffect);

test.each([
  [{ tools: ["b.list_x"], discoverable_tools: ["b.*"] }, "direct"],
  [{ tools: ["b.*"], discoverable_tools: ["b.list_*"] }, "direct"],
  [{ discoverable_tools: ["api:b.list_*"] }, "discoverable"],
  [{ discoverable_tools: [{ "b.*": "context.on" }] }, "discoverable"],
  [{ discoverable_tools: [{ "b.*": "false" }, "b.list_x"] }, "discoverable"],
  [{ fallback_tools: ["b.list_x"] }, "fallback"],
  [{ discoverable_tools: ["b.*"], fallback_tools: ["b.list_x"] }, "discoverable"],
  [{}, "out"],
  [{ discoverable_tools: ["c.*"] }, "out"],
  [{ discoverable_tools: ["b.*", { "b.list_x": "!context.on" }] }, "out"],
  [{ discoverable_tools: [{ "b.list_x": "context.missing" }] }, "out"],
  [{ tools: [{ "b.list_x": "false" }], discoverable_tools: ["b.*"] }, "out"],
  [{ tools: ["b.*"], discoverable_tools: [{ "b.list_x": "false" }] }, "out"],
  [{ discoverable_tools: [{ "b.list_x": "false" }], fallback_tools: ["b.list_x"] }, "out"],
])("%j puts b.list_x: %s", (agent, expected) => {
  expect(place(agent).place).toBe(expected);
});

test("only a read is ever a fallback", () => {
  const agent = { discoverable_tools: ["*"], fallback_tools: ["*"] };
  const fallbacks = ["read", "write", "unknown"].map((kind) => place(agent, kind).fallback);
  expect(fallbacks).toEqual([true, false, false]);
});

test("the same entry in both lists is refused, however it is written", () => {
  const { error } = agentSchema.safeParse({
    tools: ["b.x"],
    discoverable_tools: [{ "api:b.x": "true" }],
  });
  expect(error.issues).toMatchObject([{ path: ["discoverable_tools", 0] }]);
});
