import { expect, it } from "vitest";
import { stringifyJson } from "@/lib/platform/json";
import { checkInlineSpec } from "./check-inline-spec";
import { convert, sourceWith, specWith } from "./fixtures/specs";

const paths = { "/pets": { get: {} } };
const YAML = `openapi: 3.0
servers: [{ url: "https://api.example.com" }]
x-common: &common
  summary: Caf\u00e9 orders
paths:
  /orders:
    get:
      <<: *common
      operationId: 42
      parameters:
        - { name: country, in: query, schema: { enum: [NO, 2030-01-01], default: .inf } }
`;
const bomb = Array.from({ length: 12 }, (_, n) =>
  n === 0
    ? "a0: &a0 [x, x]"
    : `a${n}: &a${n} [${Array(9)
        .fill(`*a${n - 1}`)
        .join(", ")}]`,
).join("\n");

it.each([
  ["no spec", undefined, /needs "spec" or "specUrl"/],
  ["an empty text", " \n", /it is empty/],
  ["a web page", "<!doctype html><title>Docs</title>", /HTML or XML/],
  ["prose", "hello there", /not a JSON or YAML object/],
  ["some other JSON", { name: "package" }, /no "openapi" or "swagger" field/],
  ["Swagger 1.2", { swaggerVersion: "1.2" }, /version is "1.2"/],
  ["a spec with no paths", { openapi: "3.0.0" }, /no "paths"/],
  ["a missing comma", '{\n"openapi": "3.0.0"\n"paths": {}}', /not valid JSON: .* at line 3\./],
  [
    "a bare word",
    '{\n"openapi": "3.0.0",\n\n"paths": oops,\n"info": {}}',
    /not valid JSON: .* at line 4\./,
  ],
  ["JSON cut short", '{\n"openapi":', /not valid JSON: .* at line 2\./],
  ["bad YAML", "openapi: 3.0.0\npaths:\n  /a: {}\n /b: {}\n", /not valid YAML: .* at line 4\./],
  [
    "a YAML key repeated with another value",
    "openapi: 3.0.0\npaths:\n  /a: {}\n  /a: { get: {} }\n",
    /duplicated .* at line 4\./,
  ],
  ["a YAML bomb", `openapi: 3.0.0\npaths: {}\n${bomb}`, /aliases expand/],
  ["an alias inside itself", "openapi: 3.0.0\npaths: &p\n  /a: *p\n", /nested|recursive/],
  [
    "absurd JSON nesting",
    `{"openapi":"3.0.0","paths":{},"a":${"[".repeat(1e5)}${"]".repeat(1e5)}}`,
    /nested more than 200/,
  ],
  ["absurd YAML nesting", `openapi: 3.0.0\npaths: ${"[".repeat(1e4)}`, /nesting/],
  ["millions of values", `[${"[],".repeat(3e6)}0]`, /over 5000000 values/],
  ["paths in another file", specWith({ $ref: "paths.yaml" }), /"paths" cannot be read.*paths.yaml/],
  [
    "two YAML bombs under one key",
    `openapi: 3.0.0\npaths: {}\n${bomb}\n${bomb.replace(/a(?=\d)/g, "b")}\nc: *a11\nc: *b11`,
    /aliases expand/,
  ],
  ["no server", specWith(paths, { servers: [] }), /names no server; set baseUrl/],
  [
    "a relative server",
    specWith(paths, { servers: [{ url: "/v1" }] }),
    /"\/v1" is not an absolute/,
  ],
  [
    "an unset server variable",
    specWith(paths, { servers: [{ url: "https://{shop}.example.com" }] }),
    /"shop" has no value/,
  ],
])("refuses %s and names the cause", async (_, spec, message) => {
  await expect(checkInlineSpec(sourceWith({ spec }))).rejects.toMatchObject({
    code: "invalid_source",
    message: expect.stringMatching(message),
  });
});

it("refuses a spec given two ways", async () => {
  const source = sourceWith({ spec: YAML, specUrl: "http://127.0.0.1:1/" });
  await expect(checkInlineSpec(source)).rejects.toThrow('only one of "spec" and "specUrl"');
});

it("accepts a specUrl without fetching it, and a $ref that is only an example", async () => {
  const spec = specWith(paths, {
    components: { schemas: { A: { example: { $ref: "http://x" } } } },
  });
  await expect(checkInlineSpec(sourceWith({ spec }))).resolves.toBeUndefined();
  await expect(
    checkInlineSpec(sourceWith({ specUrl: "http://127.0.0.1:1/" })),
  ).resolves.toBeUndefined();
});

it("reads YAML with merges and unquoted values, the same with a BOM and CRLF", () => {
  const { tools } = convert(YAML);
  expect(tools[0]).toMatchObject({ name: "42", description: "Café orders" });
  expect(tools[0].inputSchema.properties).toEqual({ country: { enum: ["NO", "2030-01-01"] } });
  expect(convert(`\uFEFF${YAML.replaceAll("\n", "\r\n")}`).tools).toEqual(tools);
});

it("takes a YAML key that is repeated with an equal value, and one that overrides a merge", () => {
  const repeated = `${YAML}      summary: Orders
      operationId: 42
      x-limits: { a: 1, b: [12345678901234567890] }
      x-limits: { b: [12345678901234567890], a: 1 }
`;
  expect(convert(repeated).tools[0]).toMatchObject({ name: "42", description: "Orders" });
  expect(() => convert(`${repeated}      summary: Other`)).toThrow(/duplicated/);
  expect(() => convert(repeated.replace("890]", "891]"))).toThrow(/duplicated/);
});

it.each([
  ["9007199254740993", "9007199254740993"],
  ["+09007199254740993", "9007199254740993"],
  ["0x7FFFFFFFFFFFFFFF", "9223372036854775807"],
  ["-.12345678901234567890", "-0.12345678901234567890"],
  ["1.50", "1.5"],
])("reads the YAML number %s with every digit", (written, value) => {
  const spec = YAML.replace(/schema: \{.*\} \}/, `schema: { const: ${written} } }`);
  const { country } = convert(`${spec}${written}: a key`).tools[0].inputSchema.properties;
  expect(stringifyJson(country)).toBe(`{"const":${value}}`);
});
