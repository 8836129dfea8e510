// The requests that a server of 2025 makes of us: pings, and questions for the user of a call.
import { INVALID_REQUEST, METHOD_NOT_FOUND } from "@modelcontextprotocol/client";
import { type Json, type JsonObject, parseJson, stringifyJson } from "@/lib/platform/json";
import { UNASKED } from "@/lib/sources/question";
import { addresseeAmong, type Call, type Caller } from "./addressee";
import type { Incoming } from "./read-message";
import { ELICIT } from "./read-questions";

/** A request of ours, as far as the server's questions concern it. */
export interface Askable extends Call {
  restartClock(): void;
}

export interface ServerRequests {
  isOnlyFor(user: string): boolean;
  onCall(caller: Caller): void;
  /** `on` is the request on whose own stream it came. */
  onRequest(request: Extract<Incoming, { kind: "request" }>, on: Askable | undefined): void;
  /** The server no longer waits for this answer. */
  onWithdrawn(id: Json | undefined): void;
  onEnded(call: Askable): void;
}

export function serveRequests(
  inFlight: ReadonlyMap<number, Askable>,
  onAsked: () => void,
  tell: (message: JsonObject, headers?: Record<string, string>) => void,
): ServerRequests {
  /** Of all calls so far. Any two make every question doubtful, so no more are kept. */
  const users = new Set<string | undefined>();
  const isOnlyFor = (user: string): boolean => users.size === 1 && users.has(user);

  function refuse(id: Json, why: string): void {
    const message = `Toolcrib did not put this question to the user: ${why}.`;
    tell({ id, error: { code: INVALID_REQUEST, message } });
  }

  function close(call: Askable, key: string): boolean {
    const wasOpen = call.questions?.delete(key) ?? false;
    if (wasOpen && call.questions?.size === 0) call.restartClock();
    return wasOpen;
  }

  function ask(id: Json, params: JsonObject, on: Askable | undefined): void {
    onAsked();
    const call = on ?? addresseeAmong(inFlight.values(), isOnlyFor);
    if (!call?.caller || ![...inFlight.values()].includes(call)) {
      refuse(id, UNASKED.unattributed);
      return;
    }
    const key = stringifyJson(id);
    const unasked = call.caller.onQuestion(params, (result, headers) => {
      if (close(call, key)) tell({ id, result }, headers);
    });
    if (unasked) refuse(id, unasked);
    else call.questions = (call.questions ?? new Set<string>()).add(key);
  }

  return {
    isOnlyFor,
    onCall({ user }) {
      if (users.size < 2) users.add(user);
    },
    onRequest({ id, method, params }, on) {
      if (method === ELICIT) ask(id, params, on);
      else if (method === "ping") tell({ id, result: {} });
      else tell({ id, error: { code: METHOD_NOT_FOUND, message: "Method not found" } });
    },
    onWithdrawn(id) {
      for (const call of inFlight.values()) close(call, stringifyJson(id ?? null));
    },
    onEnded({ questions }) {
      if (!questions) return;
      const error = { code: INVALID_REQUEST, message: "The call that asked has ended." };
      for (const key of questions) tell({ id: parseJson(key) as Json, error });
      questions.clear();
    },
  };
}
