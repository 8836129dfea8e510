import { expect, test } from "vitest";
import { unnamedKeys } from "./unnamed-keys";

const named = { properties: { a: {} } };

test.each([
  ["a key of another alternative", { oneOf: [named, { properties: { b: {} } }] }, [], []],
  ["a key that is only required", { ...named, required: ["b"] }, [], []],
  ["a key of a free-form object", { type: "object" }, [], []],
  ["a key of a free-form alternative", { anyOf: [named, { type: "object" }] }, [], []],
  ["a key of a map", { ...named, additionalProperties: { type: "integer" } }, [], []],
  ["a key that a pattern names", { ...named, patternProperties: { "^b": {} } }, [], []],
  ["a key that the schema invites", { ...named, additionalProperties: true }, [], ["/body b"]],
  ["any other key", { allOf: [named] }, ["/body b"], ["/body b"]],
])("%s", (_, body, told, refused) => {
  const found = (isStrict) =>
    unnamedKeys({ properties: { body } }, { body: { b: 1 } }, isStrict).map(
      ({ path, key }) => `${path} ${key}`,
    );
  expect([found(false), found(true)]).toEqual([told, refused]);
});
