import { envelopeOf, HTTP_STATUS } from "@/lib/api/error-reply";
import type { ErrorCode as ClientErrorCode } from "@/lib/client/errors";
import { ERROR_CODES, type ErrorCode, Failure } from "@/lib/platform/errors";
import { code, table } from "./markdown";

const ADVICE: Record<ErrorCode, string> = {
  invalid_request: "Fix the field that it names",
  unauthenticated: "Send a valid key or token",
  forbidden:
    "Use a credential that may do this: a service key starts a run, whose token works within it",
  not_authorized: "Tell the user: a rule or a suspension says no",
  approval_denied: "Tell the user: the approver said no",
  tool_not_found: "This run lacks that tool or version. Search, or take `details.suggestion`",
  not_found: "Check the name or id. Kept results expire",
  method_not_allowed: "Use a method in the `Allow` header",
  tool_version_revoked:
    "Start a fresh run, search, and write the arguments anew. `details.replacement` may name a tool",
  idempotency_conflict: "Use a new key: this one had other arguments",
  call_in_progress: "Repeat the call shortly for its result",
  connection_required:
    "Have the user [connect](../guides/connections.md), at `details.connectUrl` if given, and call again",
  conflict: "The present state forbids this; the message says why",
  run_expired: "Start a fresh run",
  stale: "`If-Match` or `If-None-Match` failed. Read it again, then save",
  payload_too_large: "Send less than the [limit](limits.md)",
  invalid_arguments:
    "Fix the argument that it names. `details.inputSchema` has the schema, if the run never saw it",
  invalid_source: "Mend the source's settings, spec or listing",
  rate_limited: "Wait for `Retry-After`",
  cancelled: "Nothing: you hung up on a read. Writes and keyed calls go on",
  internal: "Look up the request's id in the node's log",
  outcome_unknown: "The write may have happened. Check with a read before repeating it",
  backend_unavailable: "Try later. Nothing was changed",
  discovery_unavailable: "No ranker works. Try later",
  service_unavailable: "Toolcrib or a service that it needs is away. Try later",
};

const CLIENT_ADVICE: Record<Exclude<ClientErrorCode, ErrorCode>, string> = {
  unreachable: "No connection was made. Check `TOOLCRIB_URL`",
  no_answer: "The request may have arrived, but Toolcrib's reply did not. Check any proxy",
};

function rowOf(name: ErrorCode): string[] {
  const { retryable } = envelopeOf(new Failure(name, "")).error;
  return [code(name), String(HTTP_STATUS[name]), retryable ? "yes" : "", ADVICE[name]];
}

export function errorsPage(): string[] {
  return [
    "# Errors",
    'A failure is `{"error": {"code", "message", "stage", "retryable", "details"}}`, and the client throws it\n' +
      "as a `ToolcribError`. Its message is written for a model to act on. A backend's own refusal is not an\n" +
      "error, but an outcome with the status `tool_error`.",
    table(["Code", "HTTP", "Retryable", "What to do"], ERROR_CODES.map(rowOf)),
    "The client adds two codes. Both are retryable, unless a proxy refused the request.",
    table(
      ["Code", "What to do"],
      Object.entries(CLIENT_ADVICE).map(([name, advice]) => [code(name), advice]),
    ),
  ];
}
