import { type Approvals, openApprovals } from "./approvals.js";
import type { Confirm } from "./confirm.js";
import type { OnConnectionRequired } from "./connection-required.js";
import { type Connections, openConnections } from "./connections.js";
import { copyToSend } from "./exact-copy.js";
import { openRun, type RenewableRun, type Run } from "./run.js";
import { send, type Transport } from "./transport.js";
import type { RunRequest, StartedRun } from "./wire.js";

export interface ClientOptions {
  /** Defaults to `TOOLCRIB_URL`, then to http://127.0.0.1:3000. */
  url?: string;
  /** A service key. Defaults to `TOOLCRIB_KEY`. A resumed run needs one only to `confirm`. */
  key?: string;
  /**
   * How often a retryable failure is tried again, with backoff or after a `Retry-After` of up to
   * ten seconds. Defaults to 3. `outcome_unknown` is never retried.
   */
  retries?: number;
  fetch?: typeof fetch;
  /** For every run of this client, unless a call or an adapter has its own. */
  onConnectionRequired?: OnConnectionRequired;
  /** Asks a user about a call that is theirs to approve, unless a call or an adapter has its own. */
  confirm?: Confirm;
}

export interface Client {
  /**
   * Starts a run for one user, and freezes the tools that they may use. It lasts an hour by
   * default. Take the principal from your own session, never from the model.
   */
  startRun(request: RunRequest, options?: { signal?: AbortSignal }): Promise<RenewableRun>;
  /**
   * Continues a run that another process started and passed on with `JSON.stringify`. It has no
   * `renew`, and needs a key only to `confirm`: without one, that throws a `TypeError` before it
   * asks.
   */
  resumeRun(started: StartedRun): Run;
  /** Pushes, lists, links and confirms users' own credentials for a source. */
  connections: Connections;
  /** Lists and decides the calls that wait for a user, as from a page of your own. */
  approvals: Approvals;
}

/** A client for your backend. Every failure of a request is thrown as a `ToolcribError`. */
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

  function keyFor(purpose: string): string {
    if (key) return key;
    throw new TypeError(`${purpose} needs a key. Set TOOLCRIB_KEY or pass \`key\`.`);
  }
  const approvals = openApprovals(transport, () =>
    keyFor("A run's token cannot confirm a call: reading or deciding an approval"),
  );
  const { onConnectionRequired, confirm } = options;
  const resumeRun: Client["resumeRun"] = (started) =>
    openRun({ transport, approvals, onConnectionRequired, confirm, hasKey: Boolean(key) }, started);

  const startRun: Client["startRun"] = async (request, { signal } = {}) => {
    const token = keyFor("Starting a run");
    const body = copyToSend(request, "invalid_request");
    const started = await send<StartedRun>(transport, {
      path: "/api/v1/runs",
      token,
      body,
      signal,
    });
    return { ...resumeRun(started), renew: () => startRun(body) };
  };

  const connections = openConnections(transport, () => keyFor("Managing connections"));
  return { startRun, resumeRun, connections, approvals };
}
