import { expect, test } from "vitest";
import { toMcpTool } from "./to-mcp-tool";

test.each([
  ["http://json-schema.org/draft-04/schema#", false],
  ["http://json-schema.org/draft-07/schema#", true],
  ["https://json-schema.org/draft/2020-12/schema", true],
])("an output schema in %s is promised to clients: %s", ($schema, promised) => {
  const binding = { type: "mcp", url: "http://127.0.0.1/mcp", operation: "total" };
  const outputSchema = { $schema, type: "object" };
  const definition = {
    description: "",
    inputSchema: {},
    outputSchema,
    sideEffect: "read",
    binding,
  };
  expect("outputSchema" in toMcpTool("total", definition, false)).toBe(promised);
});

test("a backend's header marks are not listed, since the endpoint checks no such header", () => {
  const region = { type: "string", "x-mcp-header": "Region" };
  const properties = { region, at: { type: "array", items: region } };
  const definition = { inputSchema: { type: "object", properties }, binding: { type: "mcp" } };
  expect(toMcpTool("a__b", definition, false).inputSchema.properties).toEqual({
    region: { type: "string" },
    at: { type: "array", items: { type: "string" } },
  });
});
