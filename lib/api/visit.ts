import { finished } from "node:stream";
import type { ErrorCode } from "@/lib/platform/errors";
import { newId } from "@/lib/platform/ids";
import { currentPlatform, type Platform } from "@/lib/platform/platform";
import { beginRequest, type RequestContext, type RequestNotes } from "@/lib/platform/request";
import { metricsOf } from "@/lib/platform/telemetry/metrics";
import { readTraceparent, startSpan, traceIdOf } from "@/lib/platform/telemetry/spans";
import { asFailure, errorResponse } from "./error-reply";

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

/** Whether it is sent as it is written, and so before its work is done. */
export function isStreamed({ headers }: Response): boolean {
  return headers.get("content-type") === "text/event-stream" && !headers.has("content-length");
}

function reportAtEnd(response: Response, report: Report): void {
  const { body, status } = response;
  if (body && isStreamed(response)) {
    finished(body as unknown as NodeJS.ReadableStream, () => report(status));
  } else {
    report(status);
  }
}

/**
 * Answers a request, with the error envelope if `answer` throws, and reports it. `route` is the path
 * as it is declared, because the real one can hold what a user typed.
 */
export async function serveVisit(
  request: Request,
  route: string,
  answer: (visit: Visit) => Promise<Response>,
): Promise<Response> {
  const requestId = newId("req");
  const headers: Visit["headers"] = { "x-request-id": requestId };
  let platform: Platform | undefined;
  let report: Report | undefined;
  try {
    platform = currentPlatform();
    const observed = observe(platform, request, route, requestId);
    report = observed.report;
    const response = await answer({ platform, open: observed.open, headers });
    for (const name in headers) response.headers.set(name, headers[name] as string);
    reportAtEnd(response, report);
    return response;
  } catch (error) {
    const failure = asFailure(error, platform?.log.child({ requestId, route }));
    const response = errorResponse(failure, headers);
    report?.(response.status, failure.code);
    return response;
  }
}
