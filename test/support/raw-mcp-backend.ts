import { once } from "node:events";
import {
  createServer,
  type IncomingHttpHeaders,
  type IncomingMessage,
  type ServerResponse,
} from "node:http";
import { type AddressInfo, createServer as createTcpServer, type Socket } from "node:net";
import { text } from "node:stream/consumers";
import split from "split2";

/** `modern` is 2026-07-28; `json` and `events` are how Streamable HTTP answers. */
export const RAW_TRANSPORTS = [
  "sessions-json",
  "sessions-events",
  "modern-json",
  "modern-events",
  "sse",
  "stdio",
] as const;
export type RawTransport = (typeof RAW_TRANSPORTS)[number];

type Bytes = string | Buffer;

export interface RawCall {
  id: number;
  /** The whole request, as it arrived. */
  text: string;
  headers: IncomingHttpHeaders;
  /** Sends a notification or a request, which a JSON answer has no room for. */
  notify(message: Bytes): void;
  /** Sends the last message. */
  answer(message: Bytes): void;
}

export interface RawMcpBackend {
  /** The fields of an `mcp` source that reach this server. */
  source: { url: string; transport?: "sse" } | { command: string; args: string[] };
  /** Every message received, in order. */
  received: string[];
  /** The text of the array that `tools/list` gives. */
  tools: Bytes;
  /** Unless replaced, answers with the text of the arguments as `structuredContent`. */
  onCall(call: RawCall): void;
  /** Sees each HTTP request first; returning true means that it has taken the request over. */
  intercept?: (request: IncomingMessage, response: ServerResponse) => boolean;
  close(): void;
}

const join = (...parts: Bytes[]): Buffer => Buffer.concat(parts.map((part) => Buffer.from(part)));

export function resultMessage(id: number | string, result: Bytes): Buffer {
  return join(`{"jsonrpc":"2.0","id":${id},"result":`, result, "}");
}

function echo({ id, text: request, answer }: RawCall): void {
  const [, args] = /"arguments":(.*?)(,"_meta":\{.*\})?\}\}$/s.exec(request) ?? [];
  answer(resultMessage(id, `{"content":[],"structuredContent":${args}}`));
}

/** An MCP server on loopback that sees and sends bytes, where the SDK's would round and decode. */
export async function startRawMcpBackend(transport: RawTransport): Promise<RawMcpBackend> {
  const modern = transport.startsWith("modern");

  function handle(call: Omit<RawCall, "id">): boolean {
    backend.received.push(call.text);
    const { id, method } = JSON.parse(call.text);
    if (id === undefined || !method) return false;
    const capabilities = '"capabilities":{"tools":{}}';
    const results: Record<string, Bytes | false> = {
      "server/discover":
        modern &&
        `{"resultType":"complete","supportedVersions":["2026-07-28"],${capabilities},"ttlMs":0,"cacheScope":"private"}`,
      initialize: `{"protocolVersion":"2025-11-25",${capabilities},"serverInfo":{"name":"raw","version":"1"}}`,
      "tools/list": join('{"tools":', backend.tools, "}"),
      ping: "{}",
    };
    const result = results[method];
    const error = { code: -32601, message: "Method not found" };
    if (method === "tools/call") backend.onCall({ ...call, id });
    else if (result) call.answer(resultMessage(JSON.stringify(id), result));
    else call.answer(JSON.stringify({ jsonrpc: "2.0", id, error }));
    return true;
  }

  const EVENTS = { "content-type": "text/event-stream" };
  const event = (message: Bytes): Buffer => join("data: ", message, "\n\n");
  /** Of legacy SSE, by the path that each has named. */
  const streams = new Map<string | undefined, ServerResponse>();

  async function serveHttp(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (backend.intercept?.(request, response)) return;
    if (request.method === "GET" && transport === "sse") {
      const path = `/messages?session=${streams.size}`;
      streams.set(path, response.writeHead(200, EVENTS));
      return void response.write(`event: endpoint\ndata: ${path}\n\n`);
    }
    if (request.method !== "POST") return void response.writeHead(405).end();

    const stream = streams.get(request.url);
    const json = transport.endsWith("json");
    if (!modern) response.setHeader("mcp-session-id", "s1");
    response.setHeader("content-type", json ? "application/json" : EVENTS["content-type"]);
    const notify = (message: Bytes): void => void (stream ?? response).write(event(message));
    const answer = stream
      ? notify
      : (message: Bytes): void => void response.end(json ? message : event(message));
    const asked = handle({ text: await text(request), headers: request.headers, notify, answer });
    if (stream || !asked) response.writeHead(202, { "content-type": "text/plain" }).end();
  }

  function servePipe(socket: Socket): void {
    const send = (message: Bytes): void => void socket.write(join(message, "\n"));
    socket.setNoDelay().on("error", () => {});
    socket.pipe(split()).on("data", (line: string) => {
      handle({ text: line, headers: {}, notify: send, answer: send });
    });
  }

  const http = transport === "stdio" ? undefined : createServer(serveHttp);
  const server = http ?? createTcpServer(servePipe);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  // The program only carries bytes between its pipes and this process.
  const relay = `process.stdin.pipe(net.connect(${port}, "127.0.0.1").setNoDelay()).pipe(process.stdout)`;
  const backend: RawMcpBackend = {
    source: http
      ? { url: `http://127.0.0.1:${port}/mcp`, ...(transport === "sse" && { transport }) }
      : { command: process.execPath, args: ["-e", relay] },
    received: [],
    tools: '[{"name":"echo","description":"Echoes.","inputSchema":{"type":"object"}}]',
    onCall: echo,
    close() {
      server.close();
      http?.closeAllConnections();
    },
  };
  return backend;
}
