import { STATUS_CODES } from "node:http";
import type { SideEffect } from "@/lib/catalog/definition";
import { cutText } from "@/lib/platform/text";
import { type DispatchOutcome, MAX_ANSWER_BYTES, type ToolResult } from "@/lib/sources/backend";
import type { HttpRequest, Reply, Unanswered } from "@/lib/sources/http/exchange";
import { isGatewayError } from "@/lib/sources/http/knock";
import { bytesBlock, readBody, textOf } from "./read-body";
import type { Answer } from "./send";
import { wasTooBusy, wasTurnedAway } from "./status";

/** An error page is for the model to read, and its start says enough. */
const MAX_ERROR_TEXT = 16_000;
const NOT_FOLLOWED =
  "The request was received and its redirect was not followed. Check its effect before sending it again.";

type Verdict = { isError: boolean; result: ToolResult };

export function readAnswer(
  answer: Answer | Unanswered,
  request: HttpRequest,
  sideEffect: SideEffect,
  textOnly = false,
): DispatchOutcome {
  if (!("status" in answer)) return answer;
  const { status, shown: headers, redirects } = answer;
  if (isGatewayError(status)) {
    return { kind: "no_answer", reason: `a gateway answered HTTP ${status}` };
  }
  // After a redirect, the status says nothing of what the first request did.
  const turnedAway =
    sideEffect === "read" ? wasTooBusy(answer) : redirects === 0 && wasTurnedAway(answer);
  const { isError, result } =
    answer.kind === "reply" ? verdictOn(answer, request, textOnly) : tooLarge(status);
  return {
    kind: "answered",
    isError,
    result,
    http: { status, headers },
    ...(turnedAway && { turnedAway }),
  };
}

function tooLarge(status: number): Verdict {
  const limit = `${MAX_ANSWER_BYTES / 1024 / 1024} MB (${MAX_ANSWER_BYTES} bytes)`;
  const text = `${statusLine(status)}, but the answer is over the size limit of ${limit} and was dropped. The request was made; to read its answer, ask for less.`;
  return { isError: true, result: { content: [{ type: "text", text }] } };
}

function verdictOn(answer: Answer & Reply, request: HttpRequest, textOnly: boolean): Verdict {
  const { status } = answer;
  const uri = request.url.origin + request.url.pathname;
  if (status < 300 && answer.body.length > 0) {
    return { isError: false, result: readBody(answer, uri, textOnly) };
  }
  if (redirectsAfterWrite(answer, request)) {
    return { isError: false, result: statusReport(answer, uri, NOT_FOLLOWED) };
  }
  // 303 is how a write says "done, see here", and 304 answers a conditional read.
  const isError = status >= 300 && status !== 303 && status !== 304;
  return { isError, result: statusReport(answer, uri) };
}

/**
 * Browsers follow 301 and 302 with a GET, so servers use them as they would 303. The exception is a
 * redirect to the same path under another scheme, host or final slash: that asks for the request
 * again, as 307 and 308 do.
 */
function redirectsAfterWrite(answer: Answer, { method }: HttpRequest): boolean {
  if (method === "GET" || method === "HEAD") return false;
  if (answer.status !== 301 && answer.status !== 302) return false;
  const [from, to] = [answer.asked(), locationOf(answer)];
  if (!to || to.origin + to.pathname === from.origin + from.pathname) return true;
  return to.pathname.replace(/\/$/, "") !== from.pathname.replace(/\/$/, "");
}

function locationOf({ shown: { location }, asked }: Answer): URL | undefined {
  return location && URL.canParse(location, asked()) ? new URL(location, asked()) : undefined;
}

function statusReport(answer: Answer & Reply, uri: string, note = ""): ToolResult {
  const location = locationOf(answer);
  const retryAfter = answer.shown["retry-after"];
  const { length } = answer.body;
  const body = length === 0 ? "" : textOf(answer);
  const lines = [
    statusLine(answer.status),
    location && `Location: ${location.href}`,
    retryAfter && `Retry-After: ${retryAfter}`,
    note,
    body === undefined ? `(${length} bytes)` : startOf(body),
  ];
  const bytes = body === undefined && length <= MAX_ERROR_TEXT ? [bytesBlock(answer, uri)] : [];
  return { content: [{ type: "text", text: lines.filter(Boolean).join("\n") }, ...bytes] };
}

function startOf(text: string): string {
  return text.length > MAX_ERROR_TEXT ? `${cutText(text, MAX_ERROR_TEXT)}… (cut)` : text;
}

function statusLine(status: number): string {
  return `HTTP ${status} ${STATUS_CODES[status] ?? ""}`.trim();
}
