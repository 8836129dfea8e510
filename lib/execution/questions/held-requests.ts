// A backend of 2025 keeps its request open while the user thinks, on the node that sent it. The node
// that gets the answer authorizes it, passes it here, and is told what the backend does next.
import { coalesce } from "@/lib/platform/coalesce";
import { loggable } from "@/lib/platform/errors";
import { listenAt, sendMessage } from "@/lib/platform/messages";
import { CANCELLED } from "@/lib/platform/network-error";
import { nodeIsGone } from "@/lib/platform/node-lock";
import type { Platform } from "@/lib/platform/platform";
import { ANSWER_WITHIN_MS } from "@/lib/platform/questions";
import { stoppingSignal } from "@/lib/platform/stopping";
import { payerOf } from "@/lib/runs/owners-run";
import type { RunContext } from "@/lib/runs/run-context";
import type { Dispatch, DispatchEvent, DispatchOutcome, OpenRequest } from "@/lib/sources/backend";
import { MAX_TIMEOUT_MS } from "@/lib/sources/config";
import type { UserAnswers } from "@/lib/sources/question";
import { hasPlace, occupy, type Places } from "../in-flight";
import type { SelectedCall } from "../select-call";
import type { Round } from "./open-round";

type ToHolder =
  | { type: "answers"; answers: UserAnswers; context: string; wantsProgress: boolean }
  | { type: "end" };
type FromHolder = DispatchEvent | { type: "outcome"; outcome: DispatchOutcome };

/** An answer that was given in time has this long to get here. */
const GRACE_MS = 30_000;
const CHECK_HOLDER_MS = 1000;

const holderOf = ({ callId }: Round): string => `held ${callId}`;
const waiterOf = ({ callId, round }: Round): string => `held ${callId} ${round}`;

/** As many again as the source has for calls at work, and shared between tenants in the same way. */
function placesOf({ version }: SelectedCall): Places {
  const { name, maxConcurrentCalls } = version.tool.source;
  return { name: `${name} (held)`, maxConcurrentCalls };
}

export function hasRoomToHold(ctx: RunContext, call: SelectedCall): boolean {
  return hasPlace(ctx, placesOf(call), payerOf(ctx.run).tenantId);
}

async function tell(ctx: Platform, to: string, message: ToHolder | FromHolder): Promise<void> {
  await sendMessage(ctx, to, message).catch((error: unknown) =>
    ctx.log.warn(loggable(error), "could not reach the other node of a call that asked"),
  );
}

/** A report may cost a row in Postgres, so one that is overtaken while another is sent is dropped. */
function reporterTo(ctx: Platform, to: string): (event: DispatchEvent) => void {
  let latest: DispatchEvent;
  const report = coalesce(() => tell(ctx, to, latest));
  return (event) => {
    latest = event;
    void report();
  };
}

/** Records a call that ended while it waited. False if its round has been closed, or is not open yet. */
export type Conclude = (
  at: Round,
  outcome: DispatchOutcome,
  isStopped: boolean,
) => Promise<boolean>;

/** Keeps a request through all of its rounds, until it ends or its user has taken too long. */
export function hold(
  ctx: RunContext,
  call: SelectedCall,
  first: Round,
  request: OpenRequest,
  conclude: Conclude,
): void {
  const stopping = stoppingSignal(ctx);
  const leave = occupy(ctx, placesOf(call), payerOf(ctx.run).tenantId);
  /** Unset while an answer is being worked on. */
  let waiting: { at: Round; open: OpenRequest; timer: NodeJS.Timeout } | undefined;
  let isStopped = false;

  function forget(): void {
    clearTimeout(waiting?.timer);
    waiting = undefined;
    stopListening();
    stopping.removeEventListener("abort", stop);
  }

  async function concludeIfWaiting(): Promise<void> {
    const outcome = await request.ended;
    if (!waiting) return;
    // Otherwise an answer is on its way, and is given this outcome.
    if ((await conclude(waiting.at, outcome, isStopped)) || isStopped) forget();
  }

  function stop(): void {
    if (!waiting) return;
    isStopped = true;
    request.end();
    void concludeIfWaiting();
  }

  function wait(at: Round, open: OpenRequest): void {
    waiting = { at, open, timer: setTimeout(stop, ANSWER_WITHIN_MS + GRACE_MS).unref() };
    if (stopping.aborted) stop();
  }

  async function onMessage(message: ToHolder): Promise<void> {
    if (message.type === "end") {
      request.end();
      return forget();
    }
    if (!waiting) return;
    const { at, open, timer } = waiting;
    clearTimeout(timer);
    waiting = undefined;
    const { answers, context, wantsProgress } = message;
    const onEvent = wantsProgress ? reporterTo(ctx, waiterOf(at)) : undefined;
    const next = await open.resume(answers, { context, onEvent });
    const { open: again, ...outcome } = { open: undefined, ...next };
    if (again) wait({ ...at, round: at.round + 1 }, again);
    else forget();
    await tell(ctx, waiterOf(at), { type: "outcome", outcome });
  }

  const stopListening = listenAt<ToHolder>(
    ctx,
    holderOf(first),
    (message) => void onMessage(message),
  );
  stopping.addEventListener("abort", stop);
  wait(first, request);
  void request.ended.then(leave).then(concludeIfWaiting);
}

export function endHeld(ctx: Platform, at: Round): Promise<void> {
  return tell(ctx, holderOf(at), { type: "end" });
}

/** Passes answers to the node that holds the request, and waits for what its backend does next. */
export function answerHeld(
  ctx: Platform,
  at: Round & { holder: number },
  answers: UserAnswers,
  { context, signal, onEvent }: Dispatch,
): Promise<DispatchOutcome> {
  const deadline = performance.now() + MAX_TIMEOUT_MS + GRACE_MS;
  return new Promise((resolve) => {
    const stopListening = listenAt<FromHolder>(ctx, waiterOf(at), (message) =>
      message.type === "outcome" ? finish(message.outcome) : onEvent?.(message),
    );
    const watch = setInterval(async () => {
      const isGone = await nodeIsGone(ctx, at.holder).catch(() => false);
      if (isGone || performance.now() > deadline) giveUp("the node that held it has stopped");
    }, CHECK_HOLDER_MS);
    const cancel = (): void => giveUp(CANCELLED);

    function finish(outcome: DispatchOutcome): void {
      stopListening();
      clearInterval(watch);
      signal?.removeEventListener("abort", cancel);
      resolve(outcome);
    }

    function giveUp(reason: string): void {
      finish({ kind: "no_answer", reason });
      void endHeld(ctx, at);
    }

    if (signal?.aborted) return cancel();
    signal?.addEventListener("abort", cancel);
    const message: ToHolder = { type: "answers", answers, context, wantsProgress: !!onEvent };
    sendMessage(ctx, holderOf(at), message).catch(() =>
      giveUp("the node that holds it could not be reached"),
    );
  });
}
