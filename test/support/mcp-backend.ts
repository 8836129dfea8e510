import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import { Server as LegacyServer } from "@modelcontextprotocol/sdk/server/index.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import {
  CallToolRequestSchema,
  type ElicitResult,
  ElicitResultSchema,
  ListToolsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { createMcpHandler, Server } from "@modelcontextprotocol/server";

export interface ReceivedCall {
  name: string;
  arguments: Record<string, unknown>;
  headers: IncomingHttpHeaders;
}

type Progress = (progress: number, total: number) => Promise<void>;

/** How a tool asks its user: by a request of its own until 2026-07-28, and then by its result. */
export interface Asker {
  /** With `unrelated`, not on the call's own stream. */
  ask(params: object, options?: { unrelated?: boolean; timeout?: number }): Promise<ElicitResult>;
  answers?: Record<string, ElicitResult>;
  state?: string;
  signal: AbortSignal;
}

export interface BackendTool {
  name: string;
  description?: string;
  /** Any object, unless given. */
  inputSchema?: object;
  outputSchema?: object;
  annotations?: { readOnlyHint?: boolean; destructiveHint?: boolean };
  /** Returns an MCP result, or a string for its text. Without it the arguments are echoed. */
  handler?(
    args: Record<string, unknown>,
    call: ReceivedCall,
    progress: Progress,
    asker: Asker,
  ): unknown;
}

export interface McpBackendOptions {
  /** `sessions` (default) and `sse` are the 1.x SDK's transports; `modern` is 2026-07-28. */
  protocol?: "sessions" | "sse" | "modern";
  pageSize?: number;
  port?: number;
}

export interface McpBackend {
  url: string;
  port: number;
  /** Every call that reached the server's handler, in order. */
  calls: ReceivedCall[];
  /** Replaces the tools, and tells connected clients unless `notify` is false. */
  setTools(tools: BackendTool[], options?: { notify?: boolean }): void;
  /** Sees each HTTP request first; returning true means that it has taken the request over. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  /** Replaces the answer to `tools/list`. */
  list?: (cursor: string | undefined) => unknown;
  sessionCount(): number;
  /** Forgets every session, as a restart would. */
  expireSessions(): void;
  dropConnections(): void;
  close(): Promise<void>;
}

const INFO = { name: "test-backend", version: "1.2.3" };
const OPTIONS = { capabilities: { tools: { listChanged: true } } };

/** A real MCP server on loopback. */
export async function startMcpBackend(
  initialTools: BackendTool[] = [],
  { protocol = "sessions", pageSize = 1000, port = 0 }: McpBackendOptions = {},
): Promise<McpBackend> {
  let tools = initialTools;
  const sessions = new Map<
    string,
    { server: LegacyServer; transport: StreamableHTTPServerTransport | SSEServerTransport }
  >();

  function list(cursor: string | undefined): never {
    if (backend.list) return backend.list(cursor) as never;
    const end = Number(cursor ?? 0) + pageSize;
    return {
      tools: tools
        .slice(end - pageSize, end)
        .map(({ handler: _, ...tool }) => ({ inputSchema: { type: "object" }, ...tool })),
      ...(end < tools.length && { nextCursor: String(end) }),
    } as never;
  }

  async function call(
    {
      name,
      arguments: args = {},
      _meta,
    }: {
      name: string;
      arguments?: Record<string, unknown>;
      _meta?: { progressToken?: string | number };
    },
    headers: IncomingHttpHeaders,
    notify: (notification: never) => Promise<void>,
    asker: Asker,
  ): Promise<never> {
    const received = { name, arguments: args, headers };
    backend.calls.push(received);
    const tool = tools.find((one) => one.name === name);
    if (!tool) throw Object.assign(new Error(`Unknown tool: ${name}`), { code: -32602 });
    const report: Progress = (progress, total) =>
      notify({
        method: "notifications/progress",
        params: { progress, total, progressToken: _meta?.progressToken },
      } as never);
    const result = tool.handler
      ? await tool.handler(args, received, report, asker)
      : JSON.stringify(args);
    return (
      typeof result === "string" ? { content: [{ type: "text", text: result }] } : result
    ) as never;
  }

  function legacyServer(): LegacyServer {
    const server = new LegacyServer(INFO, OPTIONS);
    server.setRequestHandler(ListToolsRequestSchema, ({ params }) => list(params?.cursor));
    server.setRequestHandler(
      CallToolRequestSchema,
      ({ params }, { requestInfo, sendNotification, sendRequest, signal }) =>
        call(params, requestInfo?.headers ?? {}, sendNotification, {
          signal,
          ask(asked, { unrelated, timeout } = {}) {
            const send = unrelated ? server.request.bind(server) : sendRequest;
            const request = { method: "elicitation/create", params: asked } as never;
            return send(request, ElicitResultSchema, { timeout });
          },
        }),
    );
    return server;
  }

  const modern = createMcpHandler(({ requestInfo }) => {
    const server = new Server(INFO, OPTIONS);
    server.setRequestHandler("tools/list", ({ params }) => list(params?.cursor));
    server.setRequestHandler("tools/call", ({ params }, { mcpReq }) =>
      call(params, Object.fromEntries(requestInfo?.headers ?? []), mcpReq.notify, {
        signal: mcpReq.signal,
        answers: mcpReq.inputResponses as Asker["answers"],
        state: mcpReq.requestState<string>(),
        ask: () => Promise.reject(new Error("At 2026-07-28 a tool asks by its result.")),
      }),
    );
    return server;
  });

  async function serveSessions(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const id = request.headers["mcp-session-id"];
    if (typeof id === "string") {
      const transport = sessions.get(id)?.transport as StreamableHTTPServerTransport | undefined;
      if (transport) return transport.handleRequest(request, response);
      return void response.writeHead(404).end();
    }
    const server = legacyServer();
    const transport: StreamableHTTPServerTransport = new StreamableHTTPServerTransport({
      sessionIdGenerator: randomUUID,
      onsessioninitialized: (made) => void sessions.set(made, { server, transport }),
      onsessionclosed: (ended) => void sessions.delete(ended),
    });
    await server.connect(transport);
    await transport.handleRequest(request, response);
  }

  async function serveSse(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (request.method === "GET") {
      const server = legacyServer();
      const transport = new SSEServerTransport("/messages", response);
      sessions.set(transport.sessionId, { server, transport });
      response.once("close", () => sessions.delete(transport.sessionId));
      return server.connect(transport);
    }
    const id = new URL(request.url ?? "", backend.url).searchParams.get("sessionId");
    const transport = sessions.get(id ?? "")?.transport as SSEServerTransport | undefined;
    if (transport) return transport.handlePostMessage(request, response);
    response.writeHead(404).end();
  }

  const serve = {
    sessions: serveSessions,
    sse: serveSse,
    modern: getRequestListener((request) => modern.fetch(request), {
      overrideGlobalObjects: false,
    }),
  }[protocol];
  const http = createServer((request, response) => {
    if (!backend.intercept?.(request, response))
      serve(request, response).catch(() => response.destroy());
  }).listen(port, "127.0.0.1");
  await once(http, "listening");

  const { port: boundPort } = http.address() as AddressInfo;
  const backend: McpBackend = {
    url: `http://127.0.0.1:${boundPort}/mcp`,
    port: boundPort,
    calls: [],
    setTools(next, { notify = true } = {}) {
      tools = next;
      if (!notify) return;
      modern.notify.toolsChanged();
      for (const { server } of sessions.values()) server.sendToolListChanged().catch(() => {});
    },
    sessionCount: () => sessions.size,
    expireSessions: () => sessions.clear(),
    dropConnections: () => http.closeAllConnections(),
    async close() {
      const closed = new Promise((resolve) => http.close(resolve));
      http.closeAllConnections();
      await Promise.all([closed, modern.close()]);
    },
  };
  return backend;
}
