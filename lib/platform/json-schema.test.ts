import { expect, test } from "vitest";
import { parseJson } from "./json";
import { compileSchema } from "./json-schema";

const withText = (pattern) => compileSchema({ properties: { text: { type: "string", pattern } } });

test("problems name a path and a reason, and never the value", () => {
  const validate = compileSchema({
    type: "object",
    required: ["id"],
    additionalProperties: false,
    properties: { lines: { items: { properties: { kind: { enum: ["fee", "tax"] } } } } },
  });
  expect(validate({ lines: [{ kind: "secret" }], extra: 1 })).toEqual([
    { path: "/id", reason: "is required" },
    { path: "/extra", reason: "is not in the schema; leave it out" },
    { path: "/lines/0/kind", reason: 'must be equal to one of the allowed values: ["fee","tax"]' },
  ]);
});

test("a pattern that backtracks without end is still answered", () => {
  const text = `${"a".repeat(5000)}!`;
  expect(withText("^(a+)+$")({ text })).toMatchObject([{ path: "/text" }]);
  expect(withText("^(a+)+$")({ text: "aaa" })).toEqual([]);
  expect(withText("^(?=a)(a+)+$")({ text })[0].reason).toContain("took too long");
});

test("look-around, which RE2 lacks, is enforced all the same", () => {
  expect(withText("^(?!admin)\\w+$")({ text: "admin1" })).toHaveLength(1);
  expect(withText("^(?!admin)\\w+$")({ text: "user1" })).toEqual([]);
});

test.each([
  ["draft-07", { $schema: "http://json-schema.org/draft-07/schema#", items: [{ type: "string" }] }],
  ["draft-07 that does not say so", { items: [{ type: "string" }] }],
  ["2020-12", { prefixItems: [{ type: "string" }] }],
  ["a schema marked $async", { $async: true, prefixItems: [{ type: "string" }] }],
])("a tuple in %s is enforced", (_, schema) => {
  expect(compileSchema(schema)(["a", 1])).toEqual([]);
  expect(compileSchema(schema)([1])).toEqual([{ path: "/0", reason: "must be string" }]);
});

test("a reference into properties resolves, and a remote one is refused", () => {
  const validate = compileSchema({
    properties: { a: { type: "integer" }, b: { $ref: "#/properties/a" } },
  });
  expect(validate({ b: "x" })).toEqual([{ path: "/b", reason: "must be integer" }]);
  expect(() => compileSchema({ $ref: "http://127.0.0.1:1/other.json" })).toThrow(/resolve/);
});

test("unique items are compared by value", () => {
  const validate = compileSchema({ type: "array", uniqueItems: true });
  expect(
    validate([
      { a: 1, b: 2 },
      { b: 2, a: 1 },
    ]),
  ).toHaveLength(1);
  expect(validate([{ a: 1 }, { a: "1" }])).toEqual([]);
});

test.each([
  ['{"multipleOf":0.01}', "111848.18", "111848.181"],
  ['{"multipleOf":0.1}', "0.3", "0.35"],
  ['{"multipleOf":1e-8}', "12345678901.12345678", "12345678901.123456789"],
  ['{"multipleOf":2}', "1234567890123456788", "1234567890123456789"],
  ['{"type":"integer"}', "1234567890123456789", "1234567890123456789.5"],
  ['{"type":"integer"}', "1.234567890123456789e18", "1.00000000000000000001"],
  ['{"type":["number","null"]}', "0.10000000000000001", '"1"'],
  ['{"type":"object"}', "{}", "1234567890123456789"],
  ['{"maximum":9223372036854775807}', "9223372036854775807", "9223372036854775808"],
  ['{"minimum":-9223372036854775808}', "-9223372036854775808", "-9223372036854775809"],
  ['{"exclusiveMaximum":100}', "99.99999999999999999999", "100"],
  ['{"exclusiveMinimum":0}', "1e-400", "0"],
  ['{"enum":["a",1234567890123456789]}', "1234567890123456789", "1234567890123456788"],
  ['{"enum":[0,1]}', "0", "1234567890123456789"],
  ['{"const":{"id":1234567890123456789}}', '{"id":1234567890123456789}', '{"id":0}'],
  [
    '{"uniqueItems":true}',
    "[1234567890123456789,1234567890123456788]",
    "[1234567890123456789,1.234567890123456789e18]",
  ],
  ['{"maxLength":9223372036854775807,"minLength":1}', '"a"', '""'],
])("%s admits %s and not %s", (schema, good, bad) => {
  const alone = compileSchema(parseJson(schema));
  expect([alone(parseJson(good)), alone(parseJson(bad)).length]).toEqual([[], 1]);
  const inList = compileSchema(
    parseJson(`{"properties":{"a":{"items":{"$ref":"#/$defs/one"}}},"$defs":{"one":${schema}}}`),
  );
  expect(inList(parseJson(`{"a":[${good},${bad}]}`))).toMatchObject([{ path: "/a/1" }]);
});

test("a reason quotes the schema's number in full", () => {
  const validate = compileSchema(parseJson('{"minimum":1234567890123456789}'));
  expect(validate(1)).toEqual([{ path: "/", reason: "must be >= 1234567890123456789" }]);
});
