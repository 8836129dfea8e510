// What one call to an MCP source costs through our backend, against the official client.
//   npx tsx bench/mcp-calls.ts
import {
  Client,
  SSEClientTransport,
  StreamableHTTPClientTransport,
  type Transport,
} from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { pino } from "pino";
import type { McpSource, StdioSource } from "@/lib/sources/config";
import { openMcpBackend } from "@/lib/sources/mcp/backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { against, mediansInTurns, printHeading, printRow } from "./measure";

const TURNS = 1000;
const CALL = { name: "echo", arguments: { message: "hello" } };
const COMMON = { type: "mcp", review: "none", timeoutMs: 30_000 } as const;

async function compare(
  label: string,
  config: McpSource | StdioSource,
  transport: Transport,
): Promise<void> {
  const backend = openMcpBackend(config, { log: pino({ enabled: false }), onListChanged() {} });
  const definition = (await backend.list()).tools.find(({ name }) => name === CALL.name);
  if (!definition) throw new Error("The server has no echo tool.");
  const client = new Client(
    { name: "bench", version: "1" },
    { versionNegotiation: { mode: "auto" } },
  );
  await client.connect(transport);

  const [ours = 0, theirs = 0] = await mediansInTurns(TURNS, [
    async () => {
      const outcome = await backend.call({
        definition,
        arguments: CALL.arguments,
        principal: { userId: "user", tenantId: "tenant" },
        runId: "run",
        callId: "call",
        context: "token",
      });
      if ("reason" in outcome) throw new Error(outcome.reason);
    },
    () => client.callTool(CALL),
  ]);
  printRow(label, theirs.toFixed(2), against(ours, theirs, 2));
  await Promise.all([backend.close(), client.close()]);
}

printHeading("Transport", "Official client, ms", "Toolcrib, ms");
for (const [protocol, label] of [
  ["modern", "Streamable HTTP, 2026-07-28"],
  ["sessions", "Streamable HTTP, sessions"],
  ["sse", "Legacy SSE"],
] as const) {
  const server = await startMcpBackend([{ name: CALL.name }], { protocol });
  const Official = protocol === "sse" ? SSEClientTransport : StreamableHTTPClientTransport;
  await compare(label, { ...COMMON, url: server.url }, new Official(new URL(server.url)));
  await server.close();
}
const program = {
  command: process.execPath,
  args: ["node_modules/@modelcontextprotocol/server-everything/dist/index.js"],
};
await compare(
  "stdio",
  { ...COMMON, ...program },
  new StdioClientTransport({ ...program, stderr: "ignore" }),
);
