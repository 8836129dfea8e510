import { fork } from "node:child_process";
import { once, setMaxListeners } from "node:events";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import type { RealNode } from "@/test/support/real-node";
import { startRun } from "./http";
import type { Backends } from "./with-backends";

/** Each MCP source of `withBackends`, by the revision that its server and its client speak. */
export const REVISIONS = { mcp: "2025-11-25", modern: "2026-07-28" } as const;
export type McpSource = keyof typeof REVISIONS;

export type Call = (tool: string) => Promise<void>;

/** Three ways for the official client to reach one backend's tools. */
export interface McpPaths {
  direct: Call;
  proxy: Call;
  toolcrib: Call;
  close(): Promise<void>;
}

export async function openMcpPaths(
  node: RealNode,
  backends: Backends,
  source: McpSource,
): Promise<McpPaths> {
  // The official client leaves a listener on one signal for each request, until it is collected.
  setMaxListeners(0);
  const proxy = fork(new URL("./proxy-process.ts", import.meta.url), [backends[source]]);
  const [proxyUrl]: string[] = await once(proxy, "message");
  const clients: Client[] = [];

  async function connect(url: string, token?: string): Promise<Call> {
    const mode = source === "modern" ? { pin: REVISIONS.modern } : "legacy";
    const client = new Client({ name: "bench", version: "1" }, { versionNegotiation: { mode } });
    const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    await client.connect(
      new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }),
    );
    clients.push(client);
    return async (name) => {
      const result = await client.callTool(
        token
          ? { name: "execute_tool", arguments: { tool: `${source}.${name}`, arguments: {} } }
          : { name, arguments: {} },
      );
      if (result.isError) throw new Error(JSON.stringify(result));
    };
  }

  return {
    direct: await connect(backends[source]),
    proxy: await connect(proxyUrl ?? ""),
    toolcrib: await connect(`${node.url}/api/mcp`, (await startRun(node)).token),
    async close() {
      await Promise.all(clients.map((client) => client.close()));
      proxy.disconnect();
    },
  };
}
