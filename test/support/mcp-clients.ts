import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { onTestFinished } from "vitest";

export const MCP_CLIENTS = ["1.x", "2.x", "2.x at 2026-07-28"] as const;

const INFO = { name: "test-client", version: "1" };

/** One of the official clients, connected to a node's MCP endpoint until the test ends. */
export async function connectMcp(
  nodeUrl: string,
  token: string,
  kind: (typeof MCP_CLIENTS)[number] = "1.x",
  asked?: { elicitation: object; answer(request): Promise<object> },
) {
  const url = new URL("/api/mcp", nodeUrl);
  const options = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
  const mode = kind === "2.x" ? "legacy" : { pin: "2026-07-28" };
  const capabilities = asked ? { elicitation: asked.elicitation } : {};
  const client =
    kind === "1.x"
      ? new ClientV1(INFO, { capabilities })
      : new Client(INFO, { capabilities, versionNegotiation: { mode } });
  const method = kind === "1.x" ? ElicitRequestSchema : "elicitation/create";
  if (asked) client.setRequestHandler(method, asked.answer);
  await client.connect(
    new (kind === "1.x" ? TransportV1 : StreamableHTTPClientTransport)(url, options),
  );
  onTestFinished(() => client.close());

  const call = (name: string, args: object = {}) => client.callTool({ name, arguments: args });
  const json = async (name: string, args: object) =>
    JSON.parse((await call(name, args)).content[0].text);
  return {
    client,
    call,
    /** The JSON text of a tool's result. */
    json,
    names: async () => (await client.listTools()).tools.map((tool) => tool.name),
    search: async (query: string) =>
      (await json("search_tools", { query })).tools.map((tool) => tool.id),
    execute: (tool: string, args: object = {}) => json("execute_tool", { tool, arguments: args }),
  };
}

/** The `_meta` that makes a request one of revision 2026-07-28, as JSON text. */
export const MODERN_META = JSON.stringify({
  "io.modelcontextprotocol/protocolVersion": "2026-07-28",
  "io.modelcontextprotocol/clientInfo": INFO,
  "io.modelcontextprotocol/clientCapabilities": {},
});

/** Posts a message as it is written, which the official clients cannot do with a long number. */
export function postMcp(
  nodeUrl: string,
  token: string | undefined,
  body: string | Buffer,
  headers: Record<string, string> = {},
): Promise<Response> {
  const message = body.includes(MODERN_META) && JSON.parse(String(body));
  return fetch(`${nodeUrl}/api/mcp`, {
    method: "POST",
    body,
    headers: {
      accept: "application/json, text/event-stream",
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(message && { "mcp-protocol-version": "2026-07-28", "mcp-method": message.method }),
      ...(message?.params?.name && { "mcp-name": message.params.name }),
      ...headers,
    },
  });
}
