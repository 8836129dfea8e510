import { type Confirmer, putToUser } from "./confirm.js";
import { type Asker, withConnection } from "./connection-required.js";
import { isToolcribError, ToolcribError } from "./errors.js";
import { send, sleep, type Transport } from "./transport.js";
import type { Answered, ApprovalRequired, CallReply, CallRequest } from "./wire.js";

export interface WaitOptions {
  /** Without it, the wait ends with the decision or with the run. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

export interface Pending extends ApprovalRequired {
  /**
   * Repeats the call, at growing intervals of up to five seconds, until it is decided. Throws
   * `approval_denied` on a denial, with `details.deniedBy` but never an operator's reason. When
   * `timeoutMs` passes first, the call is returned still pending.
   */
  wait(options: WaitOptions & { timeoutMs: number }): Promise<CallOutcome>;
  wait(options?: WaitOptions & { timeoutMs?: undefined }): Promise<Answered>;
}

export type CallOutcome = Answered | Pending;

export interface Call {
  transport: Transport;
  /** The run's. */
  base: string;
  token: string;
  /** A write must have an idempotency key, or a retry could make it twice. */
  body: CallRequest;
  asker?: Asker;
  confirmer?: Confirmer;
}

const FIRST_POLL_MS = 250;
const LONGEST_POLL_MS = 5000;

/** Makes the call. If it waits for its user, and they can be asked, it is repeated once on a yes. */
export async function makeCall(call: Call, signal?: AbortSignal): Promise<CallOutcome> {
  const outcome = await sendCall(call, signal);
  const isForUser = outcome.status === "approval_required" && outcome.approver === "user";
  return isForUser && (await isConfirmed(call, outcome, signal)) ? sendCall(call, signal) : outcome;
}

/** Puts the call to its user without making it, and gives the approval that still waits for them. */
export async function askAhead(
  call: Call,
  signal?: AbortSignal,
): Promise<ApprovalRequired | undefined> {
  const { transport, base, token, body, asker } = call;
  const post = (): Promise<ApprovalRequired | { status: "not_asked" }> =>
    send(transport, { path: `${base}/approvals`, token, body, signal });
  const reply = await (asker ? withConnection(asker, post, signal) : post());
  if (reply.status !== "approval_required") return undefined;
  return (await isConfirmed(call, reply, signal)) ? undefined : reply;
}

/** Throws `approval_denied` if the user says no. */
async function isConfirmed(
  { confirmer, ...call }: Call,
  { approvalId }: ApprovalRequired,
  signal?: AbortSignal,
): Promise<boolean> {
  if (!confirmer) return false;
  const answer = await putToUser(confirmer, approvalId, signal);
  if (answer !== "declined") return answer === "decided";
  // This has the refusal traced and worded. Repeating the call would send it, were the policy gone.
  await askAhead(call, signal).catch((error: unknown) => {
    if (!isToolcribError(error) || error.code === "approval_denied") throw error;
  });
  throw new ToolcribError({
    code: "approval_denied",
    message: "The user declined this call, so it was not made. Do not retry it.",
    stage: "authorize",
    retryable: false,
    details: { approvalId, deniedBy: "user" },
  });
}

async function sendCall(call: Call, signal?: AbortSignal): Promise<CallOutcome> {
  const post = (): Promise<CallReply> => postCall(call, signal);
  const reply = await (call.asker ? withConnection(call.asker, post, signal) : post());
  if (reply.status !== "approval_required") return reply;
  const wait = (options: WaitOptions = {}): Promise<CallOutcome> => pollApproval(call, options);
  return { ...reply, wait: wait as Pending["wait"] };
}

async function pollApproval(call: Call, options: WaitOptions): Promise<CallOutcome> {
  const deadline = Date.now() + (options.timeoutMs ?? Number.POSITIVE_INFINITY);
  for (let delay = FIRST_POLL_MS; ; delay = Math.min(delay * 2, LONGEST_POLL_MS)) {
    await sleep(Math.max(0, Math.min(delay, deadline - Date.now())), options.signal);
    const outcome = await sendCall(call, options.signal);
    if (outcome.status !== "approval_required" || Date.now() >= deadline) return outcome;
  }
}

async function postCall(
  { transport, base, token, body }: Call,
  signal?: AbortSignal,
): Promise<CallReply> {
  const path = `${base}/calls`;
  const { idempotencyKey } = body;
  let mayHaveRun = false;
  const onFailure = (error: ToolcribError): void => {
    mayHaveRun ||= isToolcribError(error, "no_answer", "call_in_progress", "internal");
  };
  try {
    return await send<CallReply>(transport, { path, token, body, signal, onFailure });
  } catch (error) {
    if (!isToolcribError(error) || !idempotencyKey) throw error;
    const failure = mayHaveRun && !settles(error) ? outcomeUnknown(error) : error;
    failure.idempotencyKey = idempotencyKey;
    throw failure;
  }
}

/**
 * Whether this failure also tells what became of an earlier attempt whose reply was lost. An expired
 * run or a revoked version does not: that attempt may have got in just before.
 */
function settles(error: ToolcribError): boolean {
  return isToolcribError(
    error,
    "invalid_request",
    "invalid_arguments",
    "tool_not_found",
    "approval_denied",
    "idempotency_conflict",
    "outcome_unknown",
  );
}

function outcomeUnknown(cause: ToolcribError): ToolcribError {
  const message =
    "The call was sent and its answer did not arrive, so it may have been carried out. " +
    "Check before trying again, or repeat it with the same idempotency key.";
  return new ToolcribError(
    { code: "outcome_unknown", message, stage: "execute", retryable: false },
    { cause },
  );
}
