// A server of 2025 asks its questions as requests of its own, which name no call. One may even come
// after its call was answered, so only a session that has served nobody else can tell whose it is.
import type { JsonObject } from "@/lib/platform/json";
import type { UserAnswer } from "@/lib/platform/questions";
import type { Dispatch } from "@/lib/sources/backend";
import type { Unasked } from "@/lib/sources/question";

/** Sends the user's answer. Servers often quote it whole, so nothing of ours goes into it. */
export type Respond = (answer: UserAnswer, headers: Record<string, string> | undefined) => void;

export interface Caller {
  /** Unset for a caller who cannot be asked. */
  user?: string;
  /** Takes a question for its user, or says why not. */
  onQuestion(params: JsonObject, respond: Respond): Unasked | undefined;
}

export interface Call {
  caller: Caller | undefined;
  /** The ids, as JSON, of the server's requests that wait for its user. Its clock stands meanwhile. */
  questions: Set<string> | undefined;
}

/** Whoever makes a trial call only names its user. */
export function userOf({ principal, trial, runId }: Dispatch): string {
  return JSON.stringify([principal.tenantId, principal.userId, trial && runId]);
}

/** The call that a question is for, if it came on no call's own stream. */
export function addresseeAmong<Sent extends Call>(
  inFlight: Iterable<Sent>,
  isOnlyFor: (user: string) => boolean,
): Sent | undefined {
  const calls = [...inFlight].filter(({ caller }) => caller);
  const working = calls.filter(({ questions }) => !questions?.size);
  const [call, another] = working.length > 0 ? working : calls;
  const user = call?.caller?.user;
  // A caller who cannot be asked learns only that there was a question.
  return !another && (user === undefined || isOnlyFor(user)) ? call : undefined;
}
