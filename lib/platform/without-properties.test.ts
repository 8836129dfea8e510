import { expect, test } from "vitest";
import { withoutProperties } from "./without-properties";

const text = { type: "string" };
const user = { properties: { id: text, role: text }, required: ["id"] };

test("a shared definition loses the property in one place only, and unused ones go", () => {
  const [User, Token] = [{ $ref: "#/$defs/User" }, { $ref: "#/$defs/Token" }];
  const schema = {
    properties: { from: User, to: User, token: Token },
    $defs: { User: user, Token: text },
  };
  expect(withoutProperties(schema, [["from", "id"], ["token"]])).toEqual({
    properties: { from: { properties: { role: text } }, to: User },
    $defs: { User: user },
  });
});

test("every alternative loses it", () => {
  const schema = { allOf: [user], oneOf: [user, { properties: { id: text } }] };
  const left = { properties: { role: text } };
  expect(withoutProperties(schema, [["id"]])).toEqual({
    allOf: [left],
    anyOf: [left, { properties: {} }],
  });
});

test("a property that was described by pointing at the removed one keeps its schema", () => {
  const schema = { properties: { from: user, to: { $ref: "#/properties/from" } } };
  expect(withoutProperties(schema, [["from"]])).toEqual({
    properties: { to: { $ref: "#/$defs/toolcrib.1" } },
    $defs: { "toolcrib.1": user },
  });
});

test("a definition that refers to itself does not go on for ever", () => {
  const Loop = { allOf: [{ $ref: "#/$defs/Loop" }], ...user };
  const left = withoutProperties({ properties: { a: { $ref: "#/$defs/Loop" } }, $defs: { Loop } }, [
    ["a", "id"],
  ]);
  expect(left.properties.a.properties).toEqual({ role: text });
});
