import {
  type AuthInfo,
  createMcpHandler,
  isJsonContentType,
  type Server,
} from "@modelcontextprotocol/server";
import { BODY_LIMITS, readText } from "@/lib/api/read-body";
import { isFailure } from "@/lib/platform/errors";
import { isJsonObject, maskValue, parseJson, unmaskText } from "@/lib/platform/json";
import { answerLoneCall, isLoneCall } from "./lone-call";
import { mapBodyLines } from "./map-lines";

/** Whatever a handler gives the SDK to send goes through this, or its exact numbers become text. */
export type Mask = <T>(value: T) => T;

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

/**
 * One HTTP exchange with an MCP server. The SDK would round long numbers and replace bytes that are
 * not UTF-8, so it is given the body parsed, and its reply is unmasked on the way out.
 */
export async function exchange(
  request: Request,
  createServer: (mask: Mask) => Server,
  parse: (text: string) => unknown = parseJson,
): Promise<Response> {
  let hasMasks = false;
  const mask: Mask = (value) => {
    const masked = maskValue(value);
    hasMasks ||= masked !== value;
    return masked;
  };
  const unmask = (text: string): string => (hasMasks ? unmaskText(text) : text);
  const authInfo: Carrier = {
    token: "",
    clientId: "",
    scopes: [],
    createServer: () => createServer(mask),
  };
  const { method, url, headers } = request;
  if (method !== "POST" || !isJsonContentType(headers.get("content-type"))) {
    return handler.fetch(request, { authInfo });
  }

  const text = await textOf(request);
  let parsedBody: unknown;
  try {
    parsedBody = withMaskedIds(parse(text), mask);
  } catch {
    return handler.fetch(new Request(url, { method, headers, body: text }), { authInfo });
  }
  if (isLoneCall(request, parsedBody)) {
    return answerLoneCall(createServer(mask), request, parsedBody, (one) =>
      unmask(JSON.stringify(one)),
    );
  }
  const response = await handler.fetch(request, { authInfo, parsedBody });
  // An event stream is answered before its handlers have run.
  if (!hasMasks && response.headers.get("content-type") !== "text/event-stream") return response;
  return mapBodyLines(response, (line) => (hasMasks ? unmaskText(line.toString()) : line));
}
