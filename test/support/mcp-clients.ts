import { PassThrough } from "node:stream";
import {
  Client,
  type OAuthClientProvider,
  StreamableHTTPClientTransport,
} from "@modelcontextprotocol/client";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport as TransportV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { StdioServerTransport } from "@modelcontextprotocol/server/stdio";
import { onTestFinished } from "vitest";
import { bridge } from "@/lib/mcp/transport/bridge";

export const MCP_CLIENTS = ["1.x", "2.x", "2.x at 2026-07-28"] as const;

export const MCP_WAYS = ["HTTP", "the bridge"] as const;

const INFO = { name: "test-client", version: "1" };

function bridgeTo(url: URL, key: string) {
  const [stdin, stdout] = [new PassThrough(), new PassThrough()];
  const done = bridge({ stdin, stdout, url, key, say: () => {} });
  onTestFinished(() => stdin.end() && done);
  // Lines of JSON are the same both ways, and the client's own transport would start a process.
  return new StdioServerTransport(stdout, stdin);
}

/** One of the official clients, connected to a node's MCP endpoint until the test ends. */
export async function connectMcp(
  nodeUrl: string,
  token: string | OAuthClientProvider,
  kind: (typeof MCP_CLIENTS)[number] = "1.x",
  asked?: { elicitation: object; answer(request, context): Promise<object> },
  over: (typeof MCP_WAYS)[number] = "HTTP",
) {
  const url = new URL("/api/mcp", nodeUrl);
  const options =
    typeof token === "string"
      ? { requestInit: { headers: { authorization: `Bearer ${token}` } } }
      : { authProvider: token };
  const mode = kind === "2.x" ? "legacy" : { pin: "2026-07-28" };
  const capabilities = asked ? { elicitation: asked.elicitation } : {};
  const client =
    kind === "1.x"
      ? new ClientV1(INFO, { capabilities })
      : new Client(INFO, { capabilities, versionNegotiation: { mode } });
  const method = kind === "1.x" ? ElicitRequestSchema : "elicitation/create";
  if (asked) client.setRequestHandler(method, asked.answer);
  const Http = kind === "1.x" ? TransportV1 : StreamableHTTPClientTransport;
  await client.connect(over === "HTTP" ? new Http(url, options) : bridgeTo(url, token));
  onTestFinished(() => client.close());

  const call = (name: string, args: object = {}) => client.callTool({ name, arguments: args });
  const json = async (name: string, args: object) =>
    JSON.parse((await call(name, args)).content[0].text);
  return {
    client,
    call,
    /** With the options of a request, which the two clients take in different places. */
    callWith: (name: string, args: object, options: object) =>
      client.callTool({ name, arguments: args }, ...(kind === "1.x" ? [undefined] : []), options),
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
  signal?: AbortSignal,
): Promise<Response> {
  const message = body.includes(MODERN_META) && JSON.parse(String(body));
  return fetch(`${nodeUrl}/api/mcp`, {
    method: "POST",
    body,
    signal,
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
