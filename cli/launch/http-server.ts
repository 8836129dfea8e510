import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { envelopeOf, HTTP_STATUS } from "@/lib/api/error-reply";
import { Failure } from "@/lib/platform/errors";
import { CommandError, EXIT } from "../exit";

export type Handler = (request: IncomingMessage, response: ServerResponse) => unknown;

export interface HttpServer {
  port: number;
  /** Until this is called, every request gets a 503. */
  serve(handler: Handler): void;
  /** Takes no new request and waits for those in flight. */
  drain(): Promise<void>;
}

/** Longer than a call's default timeout, so a call in flight ends by itself. */
const DRAIN_LIMIT_MS = 35_000;
/** Longer than load balancers keep an idle connection, so they never reuse one we just closed. */
const KEEP_ALIVE_MS = 75_000;

export function sendFailure(response: ServerResponse, failure: Failure): void {
  response.writeHead(HTTP_STATUS[failure.code], { "content-type": "application/json" });
  response.end(JSON.stringify(envelopeOf(failure)));
}

function refuse(_request: IncomingMessage, response: ServerResponse): void {
  const message = "Toolcrib is starting or stopping. Try again shortly.";
  response.setHeader("retry-after", "1").setHeader("connection", "close");
  sendFailure(response, new Failure("service_unavailable", message));
}

/**
 * Next answers a path that it cannot decode with a 500. In a query it replaces the bytes, which
 * makes one name of Müller and Möller in Latin-1.
 */
function hasReadableUrl({ url = "" }: IncomingMessage): boolean {
  try {
    decodeURIComponent(url.split("?", 1)[0] ?? "");
    for (const escapes of url.match(/(%[\da-f]{2})+/gi) ?? []) decodeURIComponent(escapes);
    return true;
  } catch {
    return false;
  }
}

/** As a proxy would. A route handler has no other way to learn it, and anyone can send the header. */
function addPeer({ headers, socket }: IncomingMessage): void {
  const hops = [headers["x-forwarded-for"] ?? [], socket.remoteAddress ?? "unknown"];
  headers["x-forwarded-for"] = hops.flat().join(", ");
}

/** A stream of notifications never ends by itself, so there is nothing to wait for. */
function isSubscription({ method, headers }: IncomingMessage): boolean {
  return method === "GET"
    ? headers.accept === "text/event-stream"
    : headers["mcp-method"] === "subscriptions/listen";
}

function cannotListen(host: string, port: number, error: NodeJS.ErrnoException): CommandError {
  const message =
    error.code === "EADDRINUSE"
      ? `Port ${port} is in use. Stop what listens there, or set PORT.`
      : `Cannot listen on ${host}:${port} (${error.code}). Check HOST and PORT.`;
  return new CommandError(message, EXIT.usage);
}

export async function listen(host: string, port: number): Promise<HttpServer> {
  const inFlight = new Set<ServerResponse>();
  let handler: Handler = refuse;
  let onIdle: (() => void) | undefined;

  const server = createServer({ keepAliveTimeout: KEEP_ALIVE_MS }, (request, response) => {
    addPeer(request);
    inFlight.add(response);
    response.on("close", () => {
      inFlight.delete(response);
      if (inFlight.size === 0) onIdle?.();
    });
    if (hasReadableUrl(request)) handler(request, response);
    else
      sendFailure(
        response,
        new Failure("invalid_request", "The path or query is not URL-encoded UTF-8."),
      );
  });
  await once(server.listen(port, host), "listening").catch((error) => {
    throw cannotListen(host, port, error);
  });

  async function drain(): Promise<void> {
    handler = refuse;
    server.close();
    for (const response of inFlight) {
      if (isSubscription(response.req)) response.destroy();
      else response.shouldKeepAlive = false;
    }
    if (inFlight.size > 0) {
      await new Promise<void>((resolve) => {
        onIdle = resolve;
        setTimeout(resolve, DRAIN_LIMIT_MS).unref();
      });
    }
    server.closeAllConnections();
  }

  return {
    port: (server.address() as AddressInfo).port,
    serve(next) {
      handler = next;
    },
    drain,
  };
}
