import { expect, test } from "vitest";
import { setUpRaw } from "./fixtures/set-up-raw";

const tool = (name, more) => JSON.stringify({ name, inputSchema: { type: "object" }, ...more });
const deep = `${'{"not":'.repeat(20_000)}{}${"}".repeat(20_000)}`;

test.each([
  ["modern-json", true],
  ["modern-events", true],
  ["sessions-events", false],
  ["sse", false],
  ["stdio", false],
])(
  "a tool that could never be called is skipped, and no other (%s)",
  async (transport, mirrors) => {
    const { backend, server } = await setUpRaw(transport);
    const properties = { a: { type: "string", "x-mcp-header": "My Region" } };
    const entries = [
      tool("task", { execution: { taskSupport: "required" } }),
      tool("either", { execution: { taskSupport: "optional" }, title: "Müller", description: "M" }),
      tool("latin", { description: "Müller" }),
      `{"name":"deep_in","inputSchema":${deep}}`,
      `{"name":"deep_out","inputSchema":{},"outputSchema":{"default":${deep}}}`,
      `{"name":"deep_beside","inputSchema":{},"_meta":${deep},"annotations":${deep}}`,
      tool("marked", { inputSchema: { properties } }),
    ];
    server.tools = Buffer.from(`[${entries}]`, "latin1");
    const { tools, skipped } = await backend.list();
    expect(tools.map(({ name }) => name)).toEqual([
      "either",
      "deep_beside",
      ...(mirrors ? [] : ["marked"]),
    ]);
    expect(Object.fromEntries(skipped.map(({ name, reason }) => [name, reason]))).toEqual({
      task: "execution requires MCP tasks, which Toolcrib does not start",
      latin: "its definition is not valid UTF-8",
      deep_in: "inputSchema is nested deeper than the limit of 1000 levels",
      deep_out: "outputSchema is nested deeper than the limit of 1000 levels",
      ...(mirrors && { marked: "the x-mcp-header of a is not a header name" }),
    });
  },
);
