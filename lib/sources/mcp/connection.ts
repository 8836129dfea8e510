import { setTimeout as delay } from "node:timers/promises";
import { Failure } from "@/lib/platform/errors";
import type { BackendHooks } from "@/lib/sources/backend";
import { MAX_TIMEOUT_MS } from "@/lib/sources/config";
import type { Reply } from "./attempt";
import type { Link } from "./link";
import { type McpRequest, openSession, type Patience, type Session } from "./session";
import { watchToolList } from "./watch-tool-list";

export const IDLE_MS = 3 * 60_000;
const STUCK_AFTER_MS = 1000;
/** How long a listing or a probe of a hung server may hold up closing. */
const CLOSING_GRACE_MS = 1000;

export interface Connection {
  /**
   * Sends a request, connecting first if need be, all within the time limit. Throws a `Failure`
   * only when no connection could be made, and then nothing was sent.
   */
  request(build: (session: Session) => McpRequest): Promise<{ reply: Reply; session: Session }>;
  /** The same for a tool call, whose time limit progress renews, and which closing waits for. */
  call: Connection["request"];
  close(): Promise<void>;
}

interface ConnectionOptions {
  connect(signal: AbortSignal): Promise<Link>;
  /** May be longer than `timeoutMs`: a slow start then goes on, for the next request to use. */
  connectTimeoutMs: number;
  timeoutMs: number;
  hooks: BackendHooks;
}

export function harmlessRequest(session: Session): McpRequest {
  return { method: session.modern ? "server/discover" : "ping", params: {} };
}

/** Keeps at most one session in use: opened on demand, replaced when it fails, closed when idle. */
export function openConnection(options: ConnectionOptions): Connection {
  const { connectTimeoutMs, timeoutMs, hooks } = options;
  const leaving = new Set<Promise<unknown>>();
  const requests = new Set<Promise<unknown>>();
  const calls = new Set<Promise<unknown>>();
  const unclosed = new Set<Session>();
  let current: Session | undefined;
  /** Connecting, or checking that the session still answers. Requests wait for it. */
  let settling: Promise<void> | undefined;
  let connecting: AbortController | undefined;
  let idleTimer: NodeJS.Timeout | undefined;
  let mayHaveMissedChanges = false;
  /** While `closing`, calls in flight may still reconnect. */
  let state: "open" | "closing" | "closed" = "open";

  function retire(session: Session | undefined): void {
    if (!session || session !== current) return;
    current = undefined;
    mayHaveMissedChanges = true;
    track(
      leaving,
      session.close().finally(() => unclosed.delete(session)),
    );
  }

  function holdRequestsFor(work: () => Promise<void>): void {
    settling = work().finally(() => {
      settling = undefined;
    });
    settling.catch(() => {});
  }

  async function connect(): Promise<void> {
    const abort = new AbortController();
    connecting = abort;
    const expire = (): void => abort.abort(new DOMException("Timed out", "TimeoutError"));
    const timer = setTimeout(expire, connectTimeoutMs);
    const link = await options.connect(abort.signal).finally(() => clearTimeout(timer));
    const session = openSession(link, () => retire(session));
    current = session;
    unclosed.add(session);
    hooks.log.debug({ server: session.server }, "connected to an MCP server");
    await watchToolList(link.client, hooks.onListChanged);
  }

  async function replaceIfStuck(session: Session): Promise<void> {
    const deadline = performance.now() + STUCK_AFTER_MS;
    const reply = await session.send(harmlessRequest(session), { deadline });
    if (reply.kind === "no_answer") retire(session);
  }

  async function acquire(deadline: number): Promise<Session> {
    while (settling || !current) {
      if (state === "closed") throw closedFailure();
      if (!settling) holdRequestsFor(connect);
      await before(deadline, settling);
    }
    return current;
  }

  async function sendOnce(
    build: (session: Session) => McpRequest,
    patience: Patience,
  ): ReturnType<Connection["request"]> {
    const session = await acquire(patience.deadline);
    const request = build(session);
    // A listing is itself the cure for a missed notification.
    if (mayHaveMissedChanges && request.method !== "tools/list") hooks.onListChanged();
    mayHaveMissedChanges = false;

    const reply = await session.send(request, patience);
    if (spoilsSession(reply)) retire(session);
    if (reply.kind === "no_answer" && session.shared && session === current && !settling) {
      holdRequestsFor(() => replaceIfStuck(session));
    }
    return { reply, session };
  }

  async function request(
    build: (session: Session) => McpRequest,
    renewal?: Patience["renewal"],
  ): ReturnType<Connection["request"]> {
    if (state !== "open") throw closedFailure();
    const patience = { deadline: performance.now() + timeoutMs, renewal };
    try {
      const first = await sendOnce(build, patience);
      return first.reply.kind === "expired" ? await sendOnce(build, patience) : first;
    } finally {
      restartIdleTimer();
    }
  }

  function restartIdleTimer(): void {
    clearTimeout(idleTimer);
    idleTimer = setTimeout(() => requests.size === 0 && retire(current), IDLE_MS).unref();
  }

  return {
    request: (build) => track(requests, request(build)),
    call(build) {
      const renewal = { ms: timeoutMs, latest: performance.now() + MAX_TIMEOUT_MS };
      return track(calls, track(requests, request(build, renewal)));
    },
    async close() {
      state = "closing";
      await Promise.all(calls);
      await Promise.race([
        Promise.all(requests),
        delay(CLOSING_GRACE_MS, undefined, { ref: false }),
      ]);
      state = "closed";
      connecting?.abort();
      await settling?.catch(() => {});
      retire(current);
      for (const session of unclosed) session.abandon();
      await Promise.all(requests);
      clearTimeout(idleTimer);
      await Promise.all(leaving);
    },
  };
}

function closedFailure(): Failure {
  return new Failure("backend_unavailable", "The source is being reconfigured. Try again.");
}

/** After these the server may have been replaced, by one that speaks another revision. */
function spoilsSession(reply: Reply): boolean {
  if (reply.kind === "http_error") return [400, 404, 405].includes(reply.status);
  return reply.kind === "expired" || reply.kind === "not_sent";
}

async function before(deadline: number, work: Promise<void> | undefined): Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const late = new Promise<never>((_, reject) => {
    const message = "Cannot connect to the MCP server: it did not answer in time.";
    const giveUp = (): void => reject(new Failure("backend_unavailable", message));
    timer = setTimeout(giveUp, deadline - performance.now());
  });
  await Promise.race([work, late]).finally(() => clearTimeout(timer));
}

/** Holds `work` in the set until it ends, in a form that never rejects. */
function track<T>(set: Set<Promise<unknown>>, work: Promise<T>): Promise<T> {
  const done = work.catch(() => {}).finally(() => set.delete(done));
  set.add(done);
  return work;
}
