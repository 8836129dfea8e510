// The SDK answers each request of 2025 through an event stream, which costs more than the rest of a
// call. Nearly all that agents send is one `tools/call`, so that has a lighter transport.
import {
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  isJSONRPCRequest,
  type JSONRPCMessage,
  type JSONRPCRequest,
  PROTOCOL_VERSION_META_KEY,
  type Server,
  SUPPORTED_PROTOCOL_VERSIONS,
  type Transport,
} from "@modelcontextprotocol/server";

/** A proxy may give up on a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

/** Anything else, and anything amiss, is for the SDK to answer. */
export function isLoneCall({ headers }: Request, body: unknown): body is JSONRPCRequest {
  const revision = headers.get("mcp-protocol-version") ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION;
  const accept = headers.get("accept") ?? "";
  return (
    SUPPORTED_PROTOCOL_VERSIONS.includes(revision) &&
    accept.includes("application/json") &&
    accept.includes("text/event-stream") &&
    isJSONRPCRequest(body) &&
    body.method === "tools/call" &&
    body.params?._meta?.[PROTOCOL_VERSION_META_KEY] === undefined
  );
}

/** The reply is sent whole, unless something has to be said before the answer. */
export function answerLoneCall(
  server: Server,
  request: Request,
  call: JSONRPCRequest,
  toText: (message: JSONRPCMessage) => string,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    let stream: ReadableStreamDefaultController<Uint8Array> | undefined;
    const keepAlive = setInterval(() => write(": keepalive\n\n"), KEEP_ALIVE_MS);

    function write(text: string): void {
      if (!stream) {
        const body = new ReadableStream<Uint8Array>({
          start: (opened) => {
            stream = opened;
          },
          cancel: () => transport.close(),
        });
        resolve(new Response(body, { headers: HEADERS }));
      }
      stream?.enqueue(Buffer.from(text));
    }

    const transport: Transport = {
      async start() {},
      async send(message) {
        const event = `event: message\ndata: ${toText(message)}\n\n`;
        if ("method" in message) return write(event);
        clearInterval(keepAlive);
        if (stream) {
          write(event);
          return stream.close();
        }
        const length = String(Buffer.byteLength(event));
        resolve(new Response(event, { headers: { ...HEADERS, "content-length": length } }));
      },
      // The caller has hung up. The server aborts its handler, and sends nothing more.
      async close() {
        clearInterval(keepAlive);
        transport.onclose?.();
        resolve(new Response(null, { status: 499 }));
      },
    };
    request.signal.addEventListener("abort", () => transport.close());
    server.connect(transport).then(() => {
      if (request.signal.aborted) return transport.close();
      transport.onmessage?.(call, { request });
    }, reject);
  });
}
