import { Ajv2020 } from "ajv/dist/2020.js";
import { expect, test } from "vitest";
import { parseJson, stringifyJson } from "@/lib/platform/json";
import { compileSchema } from "@/lib/platform/json-schema";
import { toListedTool } from "./to-listed-tool";

const $schema = "http://json-schema.org/draft-04/schema#";
const positive = { type: "number", minimum: 0, exclusiveMinimum: true };
// As a client does, it checks each schema against the 2020-12 meta-schema.
const ajv = new Ajv2020({ strict: false });
const listed = (inputSchema, outputSchema) =>
  toListedTool({ name: "t", inputSchema, outputSchema }, { type: "mcp", url: "u" });

/** Each row's schema stands under `a`, beside a property that makes the whole unusable as it is. */
test.each([
  [positive, [0.5], [0]],
  [{ maximum: 5, exclusiveMaximum: true, minimum: 1, exclusiveMinimum: false }, [1, 4], [0, 5]],
  [{ exclusiveMaximum: true, minimum: null }, [-9, 9], []],
  [{ type: "array", items: { anyOf: [positive] } }, [[1]], [[0]]],
  [{ $ref: "#/definitions/positive" }, [1], [0]],
  [{ $ref: "#amount" }, [1], [0]],
  [{ not: positive }, [0], [1]],
  [{ additionalProperties: positive }, [{ x: 1 }], [{ x: 0 }]],
  [
    { items: [positive, { $ref: "#/properties/a/items/0" }], additionalItems: false },
    [[1, 2]],
    [[0], [1, 0], [1, 2, 3]],
  ],
  [
    { dependencies: { x: ["y"], z: { properties: { y: positive } } } },
    [{ x: 1, y: 0 }],
    [{ x: 1 }, { z: 1, y: 0 }],
  ],
  [{ properties: { x: { required: true }, y: { required: false } } }, [{ x: 1 }], [{ y: 1 }]],
  [
    { id: "urn:jsonschema:Node", type: "array", items: { $ref: "urn:jsonschema:Node" } },
    [[[]]],
    [[1]],
  ],
  [{ id: "http://example.test/a", items: { $ref: "#/definitions/positive" } }, [[1]], [[0]]],
  [{ nullable: true, allOf: [positive] }, [null, 1], [0]],
  [{ nullable: true, type: "string", enum: ["x"] }, [null, "x"], ["y"]],
  [{ type: "any" }, [1, "x"], []],
  [{ type: "STRING" }, ["x"], [1]],
])("%j is listed in 2020-12 with the same meaning", (a, good, bad) => {
  const definitions = { positive: { id: "#amount", ...positive } };
  const written = { $schema, type: "object", properties: { a, b: positive }, definitions };
  const { inputSchema, outputSchema } = listed(written, written);
  expect(outputSchema).toEqual(inputSchema);
  const ours = compileSchema(inputSchema);
  const clients = ajv.compile(inputSchema);
  for (const value of [...good, ...bad]) {
    const admitted = good.includes(value);
    expect([ours({ a: value }).length === 0, clients({ a: value })]).toEqual([admitted, admitted]);
  }
});

test("wording, marks, data and properties that are named like keywords stay", () => {
  const rest = {
    exclusiveMinimum: { type: "boolean", title: "T", description: "D", "x-mcp-header": "H" },
    id: { default: { id: "x", required: true, exclusiveMinimum: true } },
  };
  expect(listed({ properties: { a: positive, ...rest } }).inputSchema).toEqual({
    properties: { a: { type: "number", exclusiveMinimum: 0 }, ...rest },
  });
});

test("a bound keeps every digit, and one written as text is read", () => {
  const a = '{"maximum":9223372036854775807,"exclusiveMaximum":true,"minimum":"5"}';
  expect(stringifyJson(listed(parseJson(`{"properties":{"a":${a}}}`)).inputSchema)).toBe(
    '{"properties":{"a":{"minimum":5,"exclusiveMaximum":9223372036854775807}}}',
  );
});

test.each([
  { $schema, id: "x", properties: { a: { minimum: 0, type: "integer", nullable: true } } },
  { properties: { a: { items: [{ type: "string" }] } }, dependencies: { a: ["b"] } },
  { definitions: { unused: positive } },
])("%j is usable as it is, so its tool stays as it was written", (inputSchema) => {
  const outputSchema = { properties: { a: positive } };
  const tool = listed(inputSchema, outputSchema);
  expect(tool.inputSchema).toBe(inputSchema);
  expect(tool.outputSchema).toBe(outputSchema);
});

test.each([{ type: "Money" }, { minimum: "none" }, { required: "a" }])(
  "%j is no dialect's, and stays broken",
  (a) => {
    expect(() => compileSchema(listed({ properties: { a, b: positive } }).inputSchema)).toThrow();
  },
);
