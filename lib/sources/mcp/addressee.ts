// A server of 2025 asks its questions as requests of its own, which name no call. Its session serves
// many users, so a question is relayed only where it is certain whose it is.
import type { JsonObject } from "@/lib/platform/json";
import type { UserAnswer } from "@/lib/platform/questions";
import type { Dispatch } from "@/lib/sources/backend";
import type { Unasked } from "@/lib/sources/question";

/** Sends the user's answer. Servers often quote it whole, so nothing of ours goes into it. */
export type Respond = (answer: UserAnswer, headers: Record<string, string> | undefined) => void;

export interface Caller {
  whose: Pick<Dispatch, "principal" | "trial" | "runId" | "canAsk">;
  /** Takes a question for its user, or says why not. */
  onQuestion(params: JsonObject, respond: Respond): Unasked | undefined;
}

export interface Call {
  caller: Caller | undefined;
  /** The ids, as JSON, of the server's requests that wait for its user. Its clock stands meanwhile. */
  questions: Set<string> | undefined;
}

export interface Addressees {
  /** The call that a question is for, if it came on no call's own stream. */
  among<Sent extends Call>(inFlight: Iterable<Sent>): Sent | undefined;
  /** We have stopped waiting for a call, but the server may be working on it still. */
  noteUnanswered(caller: Caller): void;
  /** Whether the server asks in that way, and this caller's questions would all be refused. */
  isSpoiledFor(caller: Caller, inFlight: Iterable<Call>): boolean;
}

/** Whoever makes a trial call only names its user. */
function userOf({ whose: { principal, trial, runId } }: Caller): string {
  return JSON.stringify([principal?.tenantId, principal?.userId, trial && runId]);
}

export function trackAddressees(): Addressees {
  /** The users of unanswered calls. Any two make every question doubtful, so no more are kept. */
  const unanswered = new Set<string>();
  let hasAsked = false;
  const isDoubtful = (user: string): boolean => [...unanswered].some((one) => one !== user);
  return {
    among(inFlight) {
      hasAsked = true;
      const calls = [...inFlight].filter(({ caller }) => caller);
      const [working, ...others] = calls.filter(({ questions }) => !questions?.size);
      const call = working ?? (calls.length === 1 ? calls[0] : undefined);
      if (!call?.caller || others.length > 0) return undefined;
      const user = userOf(call.caller);
      const isAlone = calls.every(({ caller }) => caller && userOf(caller) === user);
      return isAlone && !isDoubtful(user) ? call : undefined;
    },
    noteUnanswered(caller) {
      if (unanswered.size < 2) unanswered.add(userOf(caller));
    },
    isSpoiledFor(caller, inFlight) {
      if (!hasAsked) return false;
      const user = userOf(caller);
      const waitsForAnother = (call: Call): boolean =>
        Boolean(call.questions?.size && call.caller && userOf(call.caller) !== user);
      return isDoubtful(user) || [...inFlight].some(waitsForAnother);
    },
  };
}
