import { parseJson, stringifyJson } from "@/lib/client/json";
import { pathSegment } from "@/lib/client/path-segment";
import type { ErrorCode, Stage } from "@/lib/platform/errors";
import type { JsonObject } from "@/lib/platform/json";
import type { Input, Reply, Route } from "./routes";

interface Refusal {
  code: ErrorCode;
  message: string;
  retryable: boolean;
  stage?: Stage;
  details?: JsonObject;
}

export type ApiError = Error & Refusal;

export const NO_ANSWER = "Toolcrib did not answer. Check that it is running, then try again.";

function apiError(refusal: Refusal): ApiError {
  return Object.assign(new Error(refusal.message), refusal, { name: "ApiError" });
}

export function isApiError(error: unknown, code?: ErrorCode): error is ApiError {
  if (!(error instanceof Error) || error.name !== "ApiError") return false;
  return code === undefined || (error as ApiError).code === code;
}

interface Parts {
  params?: Record<string, unknown>;
  query?: Record<string, unknown>;
  body?: unknown;
}

/** Unset and empty filters are left out; a list repeats its name. */
export function urlOf(path: string, { params = {}, query = {} }: Parts): string {
  const filled = path.replace(/\{(\w+)\}/g, (_, name) => pathSegment(String(params[name])));
  const search = new URLSearchParams();
  for (const [name, values] of Object.entries(query)) {
    for (const value of [values].flat()) {
      if (value !== undefined && value !== null && value !== "") search.append(name, String(value));
    }
  }
  return search.size > 0 ? `${filled}?${search}` : filled;
}

export interface RequestOptions {
  signal?: AbortSignal;
  /** A bearer token, such as a run's, to send instead of relying on the operator's session. */
  token?: string;
}

export async function apiRequest<R extends Route>(
  route: R,
  input: Input<R>,
  { signal, token }: RequestOptions = {},
): Promise<Reply<R>> {
  const [method, path = ""] = route.split(" ");
  const parts = input as Parts;
  const response = await fetch(urlOf(path, parts), {
    method,
    signal,
    headers: {
      "content-type": "application/json",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(input.etag === null
        ? { "if-none-match": "*" }
        : input.etag && { "if-match": input.etag }),
    },
    body: stringifyJson(parts.body),
  }).catch(() => undefined);
  const reply = await response
    ?.text()
    .then(parseJson)
    .catch(() => undefined);
  if (response?.ok && reply !== undefined) {
    const etag = response.headers.get("etag");
    return (etag ? { ...reply, etag } : reply) as Reply<R>;
  }
  // The user's page has a sign-in of its own, and must not lead to the console's.
  if (response?.status === 401 && !token && !/^\/api\/v1\/me\b/.test(path)) {
    location.replace(urlOf("/sign-in", { query: { next: location.pathname + location.search } }));
  }
  throw apiError(
    (reply as { error?: Refusal } | undefined)?.error ?? {
      code: "service_unavailable",
      message: NO_ANSWER,
      retryable: true,
    },
  );
}
