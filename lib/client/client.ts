import { copyToSend } from "./exact-copy.js";
import { openRun, type RenewableRun, type Run } from "./run.js";
import { post, type Transport } from "./transport.js";
import type { RunRequest, StartedRun } from "./wire.js";

export interface ClientOptions {
  /** Defaults to `TOOLCRIB_URL`, then to http://127.0.0.1:3000. */
  url?: string;
  /** A service key. Defaults to `TOOLCRIB_KEY`. Only `startRun` needs it. */
  key?: string;
  /** How often a retryable failure is tried again. Defaults to 3. */
  retries?: number;
  fetch?: typeof fetch;
}

export interface Client {
  startRun(request: RunRequest, options?: { signal?: AbortSignal }): Promise<RenewableRun>;
  /** Continues a run that another process started and passed on as JSON. */
  resumeRun(started: StartedRun): Run;
}

export function createClient(options: ClientOptions = {}): Client {
  const env = globalThis.process?.env ?? {};
  const url = options.url || env.TOOLCRIB_URL || "http://127.0.0.1:3000";
  const key = options.key || env.TOOLCRIB_KEY;
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url)) {
    throw new TypeError(`Toolcrib's address must be an http or https URL, not "${url}".`);
  }
  const transport: Transport = {
    url: new URL(url).href.replace(/\/+$/, ""),
    fetch: options.fetch ?? fetch,
    retries: options.retries ?? 3,
  };

  const startRun: Client["startRun"] = async (request, { signal } = {}) => {
    if (!key) throw new TypeError("Starting a run needs a key. Set TOOLCRIB_KEY or pass `key`.");
    const body = copyToSend(request, "invalid_request");
    const started = await post<StartedRun>(transport, {
      path: "/api/v1/runs",
      token: key,
      body,
      signal,
    });
    return { ...openRun(transport, started), renew: () => startRun(body) };
  };

  return { startRun, resumeRun: (started) => openRun(transport, started) };
}
