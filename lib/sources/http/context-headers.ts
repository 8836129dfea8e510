import type { Dispatch } from "@/lib/sources/backend";

/** What every call over HTTP says about itself. */
export function contextHeaders(
  dispatch: Dispatch,
  idempotencyKey = dispatch.idempotencyKey,
): Record<string, string> {
  const headers: Record<string, string> = { "toolcrib-context": dispatch.context };
  if (idempotencyKey) headers["idempotency-key"] = headerSafe(idempotencyKey);
  if (dispatch.traceparent) headers.traceparent = dispatch.traceparent;
  return headers;
}

/** Percent-encodes all but visible ASCII, and `%` itself so that different keys stay different. */
function headerSafe(key: string): string {
  return key.replace(/[^\x21-\x24\x26-\x7e]+/g, (run) =>
    Buffer.from(run).toString("hex").toUpperCase().replace(/../g, "%$&"),
  );
}
