import { isToolcribError, ToolcribError } from "./errors.js";
import { unlessAborted } from "./transport.js";
import type { ConnectionGap, ConnectLink } from "./wire.js";

/** A call that was not sent, for want of a connection. It has a link if its user can sign in. */
export interface ConnectionRequired extends Partial<ConnectLink> {
  runId: string;
  source: string;
  /** Its id, or the name that it was called by. */
  tool: string;
  reason: ConnectionGap;
  /** The call's own. Stop waiting for the user when it aborts. */
  signal?: AbortSignal;
}

/**
 * Resolve to `"connected"` to repeat the call once, under the same idempotency key; a second
 * refusal is final, and has a new link. Resolve to `"shown"` to fail it without the link, which
 * opens once and which the user has from you. With anything else it fails as it would without this
 * hook.
 *
 * To wait for the user, hear from your page at the source's `confirmUrl`, or poll
 * `client.connections.list`. Calls of one run that a source refuses side by side ask once and share
 * the answer.
 */
export type OnConnectionRequired = (needed: ConnectionRequired) => unknown;

interface Asking {
  answer: Promise<unknown>;
  signal?: AbortSignal;
  /** How many calls had been sent when the answer came. */
  answeredAfter: number;
}

/** What a run remembers, so that calls which are refused side by side ask its user once. */
export interface Askings {
  sent: number;
  bySource: Map<string, Asking>;
}

export interface Asker extends Pick<ConnectionRequired, "runId" | "tool"> {
  askings: Askings;
  hook: OnConnectionRequired;
}

/** Makes a call, and lets the product mend a missing connection. */
export async function withConnection<Reply>(
  asker: Asker,
  send: () => Promise<Reply>,
  signal?: AbortSignal,
): Promise<Reply> {
  const place = ++asker.askings.sent;
  try {
    return await send();
  } catch (error) {
    if (!isToolcribError(error, "connection_required")) throw error;
    const details = error.details as Omit<ConnectionRequired, "runId" | "tool">;
    const needed = { ...details, runId: asker.runId, tool: asker.tool, signal };
    const answer = await answerFor(asker, needed, place);
    if (answer === "connected") return send();
    throw answer === "shown" ? withoutLink(error, needed) : error;
  }
}

async function answerFor(
  asker: Asker,
  needed: ConnectionRequired,
  place: number,
): Promise<unknown> {
  const earlier = asker.askings.bySource.get(needed.source);
  const isShared = earlier && place <= earlier.answeredAfter && !earlier.signal?.aborted;
  const asking = isShared ? earlier : ask(asker, needed);
  try {
    return await unlessAborted(asking.answer, needed.signal);
  } catch (error) {
    needed.signal?.throwIfAborted();
    // The call that asked has given up, which is no answer for this one.
    if (asking.signal?.aborted) return answerFor(asker, needed, place);
    throw error;
  }
}

function ask({ askings, hook }: Asker, needed: ConnectionRequired): Asking {
  const { source, signal } = needed;
  const answer = unlessAborted(Promise.resolve(needed).then(hook), signal).finally(() => {
    asking.answeredAfter = askings.sent;
  });
  const asking: Asking = { answer, signal, answeredAfter: Number.POSITIVE_INFINITY };
  askings.bySource.set(source, asking);
  return asking;
}

/** A link opens once, so a second copy from the model could only disappoint. */
function withoutLink(error: ToolcribError, { source, reason }: ConnectionRequired): ToolcribError {
  const message = `The call was not made: the user has no working connection to ${source}, and has been shown how to connect. Tell them, and make the same call again once they have.`;
  const body = { ...error.toJSON(), message, details: { source, reason } };
  const { status, idempotencyKey } = error;
  return Object.assign(new ToolcribError(body, { status }), { idempotencyKey });
}
