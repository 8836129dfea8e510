import { finished } from "node:stream";
import type { ErrorCode } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import { currentPlatform, type Platform } from "@/lib/platform/platform";
import { beginRequest, type RequestContext, type RequestNotes } from "@/lib/platform/request";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
import { readTraceparent, startSpan, traceIdOf } from "@/lib/platform/telemetry/spans";
import { asFailure, errorReply } from "./error-reply";
import type { Outgoing } from "./outgoing";

/** One HTTP request, as the log, the metrics and the spans see it. */
export interface Visit {
  platform: Platform;
  /** Reads the epoch that the request will work at. */
  open(): Promise<RequestContext>;
  /** Sent with the reply, even if that is a failure. */
  headers: Record<string, string>;
}

type Report = (status: number, code?: ErrorCode) => void;

/** Probes, scrapes and an open console read all the time, and would drown the rest. */
function levelOf(method: string, status: number): "debug" | "info" | "warn" {
  if (status >= 500) return "warn";
  return method === "GET" && status < 400 ? "debug" : "info";
}

function observe(
  platform: Platform,
  { method, headers }: Request,
  route: string,
  requestId: string,
): { open: Visit["open"]; report: Report } {
  const began = performance.now();
  const notes: RequestNotes = {};
  const parent = readTraceparent(headers.get("traceparent"));
  const span = startSpan(platform, { name: `${method} ${route}`, kind: "request", parent });
  const traceparent = span?.traceparent ?? parent;
  return {
    open: async () => ({ ...(await beginRequest(platform, requestId)), traceparent, notes }),
    report(status, code) {
      const elapsed = performance.now() - began;
      metricsOf(platform).requests.observe({ method, route, status }, elapsed / 1000);
      span?.end(
        {
          "http.request.method": method,
          "http.route": route,
          "http.response.status_code": status,
          "toolcrib.request.id": requestId,
          "toolcrib.run.id": notes.runId,
        },
        status >= 500,
      );
      const ms = Math.round(elapsed * 10) / 10;
      const traceId = traceparent && traceIdOf(traceparent);
      const line = { requestId, method, route, status, code, ms, traceId, ...notes };
      platform.log[levelOf(method, status)](line, "request");
    },
  };
}

function withHeaders(reply: Outgoing, headers: Visit["headers"]): Outgoing {
  if ("whole" in reply) return { ...reply, headers: { ...reply.headers, ...headers } };
  for (const [name, value] of Object.entries(headers)) reply.headers.set(name, value);
  return reply;
}

/** An event stream ends after its work. Any other reply is left to go out first. */
function reportAtEnd(reply: Outgoing, report: Report): void {
  if (
    "whole" in reply ||
    !reply.body ||
    reply.headers.get("content-type") !== "text/event-stream"
  ) {
    process.nextTick(report, reply.status);
  } else {
    finished(reply.body as unknown as NodeJS.ReadableStream, () => report(reply.status));
  }
}

/**
 * Answers a request, with the error envelope if `answer` throws, and reports it. `route` is the path
 * as it is declared, because the real one can hold what a user typed.
 */
export async function serveVisit(
  request: Request,
  route: string,
  answer: (visit: Visit) => Promise<Outgoing>,
): Promise<Outgoing> {
  const requestId = newId("req");
  const headers: Visit["headers"] = { "x-request-id": requestId };
  let platform: Platform | undefined;
  let report: Report | undefined;
  try {
    platform = currentPlatform();
    const observed = observe(platform, request, route, requestId);
    report = observed.report;
    const reply = await answer({ platform, open: observed.open, headers });
    reportAtEnd(reply, report);
    return withHeaders(reply, headers);
  } catch (error) {
    const failure = asFailure(error, platform?.log.child({ requestId, route }));
    const reply = errorReply(failure);
    report?.(reply.status, failure.code);
    return withHeaders(reply, headers);
  }
}
