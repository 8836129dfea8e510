import type { JsonObject } from "@/lib/platform/json";
import type { Question } from "@/lib/platform/questions";
import type { Dispatch, DispatchOutcome, OpenRequest } from "@/lib/sources/backend";
import { MAX_ROUNDS, type Mode, UNASKED, type Unasked } from "@/lib/sources/question";
import { type Caller, type Respond, userOf } from "./addressee";
import { readQuestion } from "./read-questions";

export type Waiter = Pick<Dispatch, "signal" | "onEvent"> & {
  caller: Caller;
  modes?: readonly Mode[];
};
type Send = (waiter: Waiter) => Promise<DispatchOutcome>;

/** Such a server gives its questions no key, and they are put one at a time. */
const KEY = "question";

function noting(outcome: DispatchOutcome, unasked: Unasked | undefined): DispatchOutcome {
  return unasked ? { ...outcome, unasked } : outcome;
}

/**
 * Sends a call, during which a server of 2025 may ask. Its request then stays open, and the outcome
 * holds the way to go on with it.
 */
export async function converse(
  dispatch: Dispatch,
  send: Send,
  headersWith: (context: string) => Record<string, string> | undefined,
): Promise<DispatchOutcome> {
  let unasked: Unasked | undefined;
  if (!dispatch.canAsk?.length) {
    const caller = { onQuestion: () => (unasked = UNASKED.caller) };
    const outcome = await send({ signal: dispatch.signal, onEvent: dispatch.onEvent, caller });
    return noting(outcome, unasked);
  }

  const stop = new AbortController();
  const end = (): void => stop.abort();
  const queue: { question: Question; respond: Respond }[] = [];
  let asked = dispatch.resumed?.round ?? 0;
  let listener: Pick<Dispatch, "onEvent"> = dispatch;
  let wake: (() => void) | undefined;
  let outcome: DispatchOutcome | undefined;

  function onQuestion(params: JsonObject, respond: Respond): Unasked | undefined {
    const question = asked < MAX_ROUNDS ? readQuestion(params, dispatch.canAsk) : UNASKED.many;
    if (typeof question === "string") {
      unasked = question;
      return question;
    }
    asked++;
    queue.push({ question, respond });
    wake?.();
    return undefined;
  }

  if (dispatch.signal?.aborted) end();
  const ended = send({
    signal: stop.signal,
    onEvent: (event) => listener.onEvent?.(event),
    caller: { user: userOf(dispatch), onQuestion },
    modes: dispatch.canAsk,
  }).then((last) => {
    outcome = noting(last, unasked);
    wake?.();
    return outcome;
  });

  /** Waits for the next question or the end, on behalf of one request of the caller's. */
  async function next(waiter: Pick<Dispatch, "signal" | "onEvent">): Promise<DispatchOutcome> {
    listener = waiter;
    waiter.signal?.addEventListener("abort", end);
    if (!outcome && queue.length === 0) {
      await new Promise<void>((resolve) => {
        wake = resolve;
      });
    }
    waiter.signal?.removeEventListener("abort", end);
    listener = {};
    const first = queue.shift();
    if (outcome || !first || stop.signal.aborted) return ended;
    const open: OpenRequest = {
      ended,
      end,
      resume(answers, waiter) {
        first.respond(answers[KEY] ?? { action: "cancel" }, headersWith(waiter.context));
        return next(waiter);
      },
    };
    return { kind: "asked", questions: { [KEY]: first.question }, open };
  }
  return next(dispatch);
}
