// Nearly all that agents send is one plain `tools/call`. For that, in the revisions of 2025, the SDK's
// server and event stream would cost more than the rest of the call, so it is answered here.
import {
  type CallToolRequestParams,
  type CallToolResult,
  DEFAULT_NEGOTIATED_PROTOCOL_VERSION,
  type ProgressToken,
  type RequestId,
  SUPPORTED_PROTOCOL_VERSIONS,
} from "@modelcontextprotocol/server";
import type { Outgoing } from "@/lib/api/outgoing";
import { isJsonObject, type JsonObject, stringifyJson } from "@/lib/platform/json";
import type { Progress } from "@/lib/platform/request";

/** A `tools/call`, whichever way it came. */
export interface ToolCall {
  id: RequestId;
  params: CallToolRequestParams;
  revision: string;
  /** Fires when the caller has left. */
  signal: AbortSignal;
  notify(progress: Progress & { progressToken: ProgressToken }): void;
}

type LoneCall = Pick<ToolCall, "id" | "params" | "revision">;

/** A proxy may give up on a connection that stays silent. */
const KEEP_ALIVE_MS = 15_000;

const HEADERS = {
  "content-type": "text/event-stream",
  "cache-control": "no-cache, no-transform",
  "x-accel-buffering": "no",
};

const isId = (id: unknown): boolean => typeof id === "string" || Number.isSafeInteger(id);

const hasOnly = (value: unknown, keys: string[]): value is JsonObject =>
  isJsonObject(value) && Object.keys(value).every((key) => keys.includes(key));

function arePlain(params: unknown): params is CallToolRequestParams {
  if (!hasOnly(params, ["name", "arguments", "_meta"])) return false;
  const { name, arguments: args = {}, _meta: meta = {} } = params;
  return (
    typeof name === "string" &&
    isJsonObject(args) &&
    isJsonObject(meta) &&
    (meta.progressToken === undefined || isId(meta.progressToken)) &&
    !Object.keys(meta).some((key) => key.startsWith("io.modelcontextprotocol/"))
  );
}

/** Anything else, and anything amiss, is for the SDK to answer. */
export function loneCallOf({ headers }: Request, body: unknown): LoneCall | undefined {
  const revision = headers.get("mcp-protocol-version") ?? DEFAULT_NEGOTIATED_PROTOCOL_VERSION;
  const accept = headers.get("accept") ?? "";
  if (!hasOnly(body, ["jsonrpc", "id", "method", "params"])) return undefined;
  const { jsonrpc, id, method, params } = body;
  const isLone =
    SUPPORTED_PROTOCOL_VERSIONS.includes(revision) &&
    accept.includes("application/json") &&
    accept.includes("text/event-stream") &&
    jsonrpc === "2.0" &&
    isId(id) &&
    method === "tools/call" &&
    arePlain(params);
  return isLone ? { id: id as RequestId, params, revision } : undefined;
}

function eventOf(message: object): string {
  return `event: message\ndata: ${stringifyJson({ ...message, jsonrpc: "2.0" })}\n\n`;
}

/** These revisions take only an object as `structuredContent`. */
function projected(result: CallToolResult): CallToolResult {
  const { structuredContent: value } = result;
  if (value === undefined || isJsonObject(value)) return result;
  return { ...result, structuredContent: { result: value } };
}

/** The reply is sent whole, unless something has to be said before the answer. */
export function answerLoneCall(
  { signal }: Request,
  { id, params, revision }: LoneCall,
  answer: (call: ToolCall) => Promise<CallToolResult>,
): Promise<Outgoing> {
  return new Promise((resolve, reject) => {
    let stream: ReadableStreamDefaultController<Uint8Array> | undefined;
    let hasEnded = false;
    const keepAlive = setInterval(() => write(": keepalive\n\n"), KEEP_ALIVE_MS);

    function end(): void {
      hasEnded = true;
      clearInterval(keepAlive);
    }

    function write(text: string): void {
      if (hasEnded) return;
      if (!stream) {
        const start = (opened: typeof stream): void => {
          stream = opened;
        };
        resolve(new Response(new ReadableStream({ start, cancel: end }), { headers: HEADERS }));
      }
      stream?.enqueue(Buffer.from(text));
    }

    const notify: ToolCall["notify"] = (progress) =>
      write(eventOf({ method: "notifications/progress", params: progress }));

    answer({ id, params, revision, signal, notify })
      .then((result) => {
        const whole = eventOf({ result: projected(result), id });
        if (!stream)
          return resolve({ status: signal.aborted ? 499 : 200, headers: HEADERS, whole });
        write(whole);
        if (!hasEnded) stream.close();
      })
      .catch((error: unknown) => (stream ? stream.error(error) : reject(error)))
      .finally(end);
  });
}
