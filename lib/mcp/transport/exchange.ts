import {
  type AuthInfo,
  createMcpHandler,
  isJsonContentType,
  type Server,
} from "@modelcontextprotocol/server";
import type { Outgoing } from "@/lib/api/outgoing";
import { BODY_LIMITS, readText } from "@/lib/api/read-body";
import { isFailure } from "@/lib/platform/errors";
import { isJsonObject, type JsonObject, maskValue, unmaskText } from "@/lib/platform/json";
import type { CallReply, ToolCall } from "../in-flight/answer-call";
import { SESSION_HEADER } from "../in-flight/session-id";
import { answerLoneCall } from "./answer-lone-call";
import { loneCallOf, MODERN } from "./lone-call";
import { mapBodyLines } from "./map-lines";

/** Whatever a handler gives the SDK to send goes through this, or its exact numbers become text. */
export type Mask = <T>(value: T) => T;

/** What answers one caller. */
export interface Endpoint {
  parse(text: string): unknown;
  createServer(mask: Mask): Server;
  /** What that server does for a `tools/call`. */
  answerCall(call: ToolCall): Promise<CallReply>;
  /** For a client of 2025 that declares these in `initialize`. */
  sessionIdFor(capabilities: unknown): string;
  /** Given each response and notification of such a client, which no server of one request awaits. */
  hear(message: JsonObject): Promise<void>;
}

/** `authInfo` is all that the SDK hands on from a request to the making of its server. */
type Carrier = AuthInfo & { createServer(): Server };

const handler = createMcpHandler(({ authInfo }) => (authInfo as Carrier).createServer(), {
  // Its count would be over all tenants, so that one could use it up.
  maxSubscriptions: Number.MAX_SAFE_INTEGER,
});

async function textOf(request: Request): Promise<string> {
  return readText(request, BODY_LIMITS.bytes).catch((error: unknown) => {
    if (isFailure(error)) throw error;
    // The caller hung up part-way, which the SDK answers as it does any body that is not JSON.
    return "";
  });
}

/** The SDK takes no long number as an id, and sends a string back as it came. */
function withMaskedIds(body: unknown, mask: Mask): unknown {
  const one = (message: unknown): unknown =>
    isJsonObject(message) && "id" in message ? { ...message, id: mask(message.id) } : message;
  return Array.isArray(body) ? body.map(one) : one(body);
}

/** What a session would have done with messages that the SDK has accepted. */
async function standInForSession(
  body: unknown,
  response: Response,
  { sessionIdFor, hear }: Endpoint,
): Promise<void> {
  for (const message of [body].flat().filter(isJsonObject)) {
    const { id, method, params } = message;
    if (id === undefined || method === undefined) await hear(message);
    else if (method === "initialize" && isJsonObject(params)) {
      response.headers.set(SESSION_HEADER, sessionIdFor(params.capabilities));
    }
  }
}

/**
 * One HTTP exchange with an MCP server. The SDK would round long numbers and replace bytes that are
 * not UTF-8, so it is given the body parsed, and its reply is unmasked on the way out.
 */
export async function exchange(request: Request, endpoint: Endpoint): Promise<Outgoing> {
  const { parse, createServer, answerCall } = endpoint;
  let hasMasks = false;
  const mask: Mask = (value) => {
    const masked = maskValue(value);
    hasMasks ||= masked !== value;
    return masked;
  };
  const authInfo: Carrier = {
    token: "",
    clientId: "",
    scopes: [],
    createServer: () => createServer(mask),
  };
  const { method, headers } = request;
  if (method !== "POST" || !isJsonContentType(headers.get("content-type"))) {
    return handler.fetch(request, { authInfo });
  }

  const text = await textOf(request);
  let body: unknown;
  try {
    body = parse(text);
  } catch {
    return handler.fetch(new Request(request.url, { method, headers, body: text }), { authInfo });
  }
  const call = loneCallOf(request, body);
  if (call) return answerLoneCall(request, call, answerCall);

  const response = await handler.fetch(request, {
    authInfo,
    parsedBody: withMaskedIds(body, mask),
  });
  if (response.ok && headers.get("mcp-protocol-version") !== MODERN) {
    await standInForSession(body, response, endpoint);
  }
  const unmask = (written: string): string => (hasMasks ? unmaskText(written) : written);
  if (!response.body) return response;
  // An event stream is answered before its handlers have run.
  if (response.headers.get("content-type") === "text/event-stream") {
    return mapBodyLines(response, (line) => (hasMasks ? unmaskText(line.toString()) : line));
  }
  const whole = unmask(await response.text());
  return { status: response.status, headers: Object.fromEntries(response.headers), whole };
}
