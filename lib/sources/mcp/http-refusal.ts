import { z } from "zod";
import { type Json, parseJson } from "@/lib/platform/json";
import { isGatewayError } from "@/lib/sources/http/knock";
import type { Refusal } from "./transport";

export interface HttpRefusal {
  status: number;
  body: string;
  /** Whether the request named a session. */
  inSession: boolean;
  /** Whether we can present a different token next time. */
  renewable: boolean;
  retryAfter?: string | undefined;
}

const errorBody = z.object({
  error: z.object({ code: z.number(), message: z.string(), data: z.custom<Json>().optional() }),
});

// Method not found, invalid params and internal error: these come from past the session check.
const HANDLER_CODES = new Set([-32601, -32602, -32603]);

/** What an HTTP error status says about the request that got it. */
export function classifyHttpRefusal(refusal: HttpRefusal): Refusal {
  const { status, body, inSession, renewable, retryAfter } = refusal;
  if (isGatewayError(status)) {
    return { kind: "no_answer", reason: `a gateway answered HTTP ${status}`, httpStatus: status };
  }
  if (status === 401 && renewable) {
    return { kind: "expired", reason: "it refused our OAuth token (HTTP 401)", status };
  }
  // A refusal of credentials may quote them, so its text goes nowhere.
  if (status === 401 || status === 403) return { kind: "http_error", status };

  const error = parseError(body);
  if (error && HANDLER_CODES.has(error.code) && status !== 429) {
    return { kind: "rpc_error", ...error, status };
  }
  // The specification says 404. Servers built from the SDKs' examples answer 400 with these words.
  const sessionGone =
    status === 404 ||
    (status === 400 &&
      /(valid|unknown|expired) session|session not found|not initialized/i.test(body));
  if (inSession && sessionGone)
    return { kind: "expired", reason: "it does not know our session", status };
  return { kind: "http_error", status, code: error?.code, message: error?.message, retryAfter };
}

/** Only seconds or a date, so that it can stand in our own wording. */
export function readRetryAfter(header: string | string[] | undefined): string | undefined {
  const value = String(header).trim();
  return /^(\d{1,10}|\w{3}, \d\d \w{3} \d{4} [\d:]{8} GMT)$/.test(value) ? value : undefined;
}

export function whenToRetry(retryAfter: string): string {
  return `after ${retryAfter}${/^\d+$/.test(retryAfter) ? " s" : ""}`;
}

function parseError(body: string): z.output<typeof errorBody>["error"] | undefined {
  try {
    return errorBody.parse(parseJson(body)).error;
  } catch {
    return undefined;
  }
}
