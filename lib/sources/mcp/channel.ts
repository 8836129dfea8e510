import { setTimeout as delay } from "node:timers/promises";
import { Failure } from "@/lib/platform/errors";
import { CANCELLED, TIMED_OUT } from "@/lib/platform/network-error";
import type { BackendHooks } from "@/lib/sources/backend";
import { MAX_TIMEOUT_MS } from "@/lib/sources/config";
import { countInFlight } from "@/lib/sources/in-flight";
import type { Waiter } from "./converse";
import type { Patience, Session, SessionHooks } from "./session";
import type { McpRequest, Reply } from "./transport";

export const IDLE_MS = 3 * 60_000;
const STUCK_AFTER_MS = 1000;
/** How long a listing or a probe of a hung server may hold up closing. */
const CLOSING_GRACE_MS = 1000;

type Build = (session: Session) => McpRequest;
type Answered = { reply: Reply; session: Session };

export interface Channel {
  /**
   * Sends a request, connecting first if need be, all within the time limit. Throws only when
   * nothing was sent.
   */
  request(build: Build): Promise<Answered>;
  /** The same for a tool call, whose time limit progress renews, and which closing waits for. */
  call(build: Build, waiter: Waiter): Promise<Answered>;
  close(): Promise<void>;
}

export interface OneChannel extends Channel {
  session(): Session | undefined;
  isIdle(): boolean;
}

export interface ChannelOptions {
  /** Returns a session that has shaken hands, or throws a `Failure`. */
  connect(
    hooks: Pick<SessionHooks, "onListChanged" | "onLost">,
    patience: Patience,
  ): Promise<Session>;
  /** May be longer than `timeoutMs`: a slow start then goes on, for the next request to use. */
  connectTimeoutMs: number;
  timeoutMs: number;
  hooks: BackendHooks;
}

export function harmlessRequest(session: Session): McpRequest {
  return { method: session.modern ? "server/discover" : "ping", params: {} };
}

/** Keeps at most one session in use: opened on demand, replaced when it fails, closed when idle. */
export function openChannel(options: ChannelOptions): OneChannel {
  const { connectTimeoutMs, timeoutMs, hooks } = options;
  const requests = countInFlight();
  const calls = countInFlight();
  /** Sessions that were retired, until they have closed. */
  const leaving = new Map<Session, Promise<unknown>>();
  const closed = new AbortController();
  let current: Session | undefined;
  /** Connecting, or checking that the session still answers. Requests wait for it. */
  let settling: Promise<void> | undefined;
  let idleTimer: NodeJS.Timeout | undefined;
  let mayHaveMissedChanges = false;
  /** Until it is `closed` too, calls in flight may still reconnect. */
  let closing = false;

  function retire(session: Session | undefined): void {
    if (!session || session !== current) return;
    current = undefined;
    mayHaveMissedChanges = true;
    const forget = (): boolean => leaving.delete(session);
    leaving.set(session, session.close().then(forget, forget));
  }

  function holdRequestsFor(work: () => Promise<void>): void {
    settling = work().finally(() => {
      settling = undefined;
    });
    settling.catch(() => {});
  }

  async function connect(): Promise<void> {
    current = await options.connect(
      { onListChanged: hooks.onListChanged, onLost: retire },
      { deadline: performance.now() + connectTimeoutMs, signal: closed.signal },
    );
    hooks.log.debug({ server: current.server }, "connected to an MCP server");
  }

  async function replaceIfStuck(session: Session): Promise<void> {
    const deadline = performance.now() + STUCK_AFTER_MS;
    const reply = await session.request(harmlessRequest(session), { deadline });
    if (reply.kind === "no_answer") retire(session);
  }

  async function acquire(patience: Patience): Promise<Session> {
    while (settling || !current) {
      if (closed.signal.aborted) throw closedFailure();
      if (patience.signal?.aborted) throw notConnected(CANCELLED);
      if (!settling) holdRequestsFor(connect);
      await within(patience, settling);
    }
    return current;
  }

  function learnFrom(reply: Reply, session: Session): void {
    if ("cause" in reply && reply.cause === "cancelled") return;
    if (spoilsSession(reply)) retire(session);
    if (reply.kind === "no_answer" && session.shared && session === current && !settling) {
      holdRequestsFor(() => replaceIfStuck(session));
    }
  }

  async function send(build: Build, patience: Patience): Promise<Answered> {
    if (closing) throw closedFailure();
    const isCall = patience.renewal !== undefined;
    requests.enter();
    if (isCall) calls.enter();
    try {
      for (let again = false; ; again = true) {
        const session = current && !settling ? current : await acquire(patience);
        const request = build(session);
        // A listing is itself the cure for a missed notification.
        if (mayHaveMissedChanges && request.method !== "tools/list") hooks.onListChanged();
        mayHaveMissedChanges = false;

        const reply = await session.request(request, patience);
        learnFrom(reply, session);
        if (reply.kind !== "expired" || again) return { reply, session };
      }
    } finally {
      idleTimer ??= setTimeout(() => requests.isIdle() && retire(current), IDLE_MS).unref();
      idleTimer.refresh();
      if (isCall) calls.leave();
      requests.leave();
    }
  }

  return {
    session: () => current,
    isIdle: () => requests.isIdle(),
    request: (build) => send(build, { deadline: performance.now() + timeoutMs }),
    call(build, { signal, onEvent, caller }) {
      const now = performance.now();
      const renewal = { ms: timeoutMs, latest: now + MAX_TIMEOUT_MS };
      return send(build, { deadline: now + timeoutMs, renewal, signal, onEvent, caller });
    },
    async close() {
      closing = true;
      await calls.idle();
      await Promise.race([requests.idle(), delay(CLOSING_GRACE_MS, undefined, { ref: false })]);
      closed.abort();
      await settling?.catch(() => {});
      retire(current);
      for (const session of leaving.keys()) session.abandon();
      await requests.idle();
      clearTimeout(idleTimer);
      await Promise.all(leaving.values());
    },
  };
}

function closedFailure(): Failure {
  return new Failure("backend_unavailable", "The source is being reconfigured. Try again.");
}

export function notConnected(reason: string, cause?: Reply): Failure {
  return new Failure("backend_unavailable", `Cannot connect to the MCP server: ${reason}.`, {
    explanation: { reason },
    cause,
  });
}

/** After these the server may have been replaced, by one that speaks another revision. */
function spoilsSession(reply: Reply): boolean {
  if (reply.kind === "http_error") return [400, 404, 405].includes(reply.status);
  return reply.kind === "expired" || reply.kind === "not_sent";
}

/** One request's wait for work that goes on for the others. */
function within({ deadline, signal }: Patience, work: Promise<void> | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const cancel = (): void => reject(notConnected(CANCELLED));
    const timer = setTimeout(() => reject(notConnected(TIMED_OUT)), deadline - performance.now());
    signal?.addEventListener("abort", cancel);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", cancel);
      });
  });
}
