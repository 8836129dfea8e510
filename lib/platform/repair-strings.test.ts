import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "./json";
import { repairStrings } from "./repair-strings";

const integer = { type: "integer" };
const holding = (n, more = {}) => ({ type: "object", properties: { n }, ...more });
const tagged = (kind, n) => ({ properties: { kind: { const: kind }, n } });
const $defs = {
  integer,
  filter: {
    anyOf: [
      {
        type: "object",
        required: ["and"],
        properties: { and: { items: { $ref: "#/$defs/filter" } } },
      },
      {
        type: "object",
        required: ["or"],
        properties: { or: { items: { $ref: "#/$defs/filter" } } },
      },
      holding(integer, { required: ["n"] }),
    ],
  },
  loop: { allOf: [{ $ref: "#/$defs/loop" }, integer] },
};

function repaired(schema, sent) {
  const { value, paths } = repairStrings({ properties: { a: schema }, $defs }, { a: sent });
  return [stringifyJson(value.a), ...paths];
}

test.each([
  [integer, "2", "2", "/a"],
  [integer, "1234567890123456789", "1234567890123456789", "/a"],
  [{ type: "number" }, "-1.5e3", "-1500", "/a"],
  [{ type: ["boolean", "null"] }, "false", "false", "/a"],
  [{ enum: [1, 2] }, "2", "2", "/a"],
  [{ const: true }, "true", "true", "/a"],
  [{ $ref: "#/$defs/integer" }, "2", "2", "/a"],
  [{ $ref: "#/$defs/loop" }, "2", "2", "/a"],
  [{ allOf: [{ minimum: 1 }, integer] }, "2", "2", "/a"],
  [{ anyOf: [integer, { type: "null" }] }, "2", "2", "/a"],
  [{ type: "array", items: integer }, ' [1, "2"] ', "[1,2]", "/a", "/a/1"],
  [{ prefixItems: [{ type: "string" }], items: integer }, ["1", "2"], '["1",2]', "/a/1"],
  [{ items: [{ type: "string" }, integer] }, ["1", "2", "3"], '["1",2,"3"]', "/a/1"],
  [holding(integer), '{"n":"2","m":"3"}', '{"n":2,"m":"3"}', "/a", "/a/n"],
  [{ anyOf: [holding(integer), { type: "null" }] }, { n: "2" }, '{"n":2}', "/a/n"],
  [{ additionalProperties: integer }, { "x/y": "2" }, '{"x/y":2}', "/a/x~1y"],
  [{ patternProperties: { "^n": integer } }, { n: "2", m: "2" }, '{"n":2,"m":"2"}', "/a/n"],
  [
    { oneOf: [tagged("id", integer), tagged("name", { type: "string" })] },
    { kind: "id", n: "2" },
    '{"kind":"id","n":2}',
    "/a/n",
  ],
])("%j repairs %j", (schema, sent, ...expected) => {
  expect(repaired(schema, sent)).toEqual(expected);
});

test.each([
  [{ type: "string" }, "2"],
  [{ type: "string" }, 2],
  [{}, "2"],
  [{ minimum: 1 }, "2"],
  [{ type: ["integer", "string"] }, "2"],
  [{ anyOf: [integer, { type: "string", pattern: "^x" }] }, "2"],
  [{ anyOf: [integer, { enum: ["auto"] }] }, "2"],
  [
    { oneOf: [tagged("id", integer), tagged("name", { type: "string" })] },
    { kind: "name", n: "2" },
  ],
  [{ $ref: "other.json" }, "2"],
  [{ type: ["integer", "null"] }, "null"],
  [{ type: "boolean" }, "yes"],
  [{ type: "array" }, "a,b"],
  [{ type: "array" }, `${"[".repeat(100)}${"]".repeat(100)}`],
  [{ type: "array" }, '["\\u0000"]'],
  ...["", " ", "007", "0x10", "1,000", "2 apples", "1e999", '"2"'].map((text) => [integer, text]),
])("%j leaves %j as it is", (schema, sent) => {
  expect(repaired(schema, sent)).toEqual([JSON.stringify(sent)]);
});

test("a string is found at the bottom of a filter that refers to itself", () => {
  const nested = (leaf) => `${'{"and":[{"or":['.repeat(12)}${leaf}${"]}]}".repeat(12)}`;
  const [value] = repaired({ $ref: "#/$defs/filter" }, parseJson(nested('{"n":"2"}')));
  expect(value).toBe(nested('{"n":2}'));
});
