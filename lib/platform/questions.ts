// How a call asks its user. It does not wait: it ends with questions and a state, and is made again,
// on any node, with the answers and that state. That is how MCP 2026-07-28 asks, and the MCP endpoint
// does the repeating for older clients.
import type { JsonObject } from "./json";

/** The params of an `elicitation/create`. The endpoint adds the `elicitationId` of older revisions. */
export type Question =
  | { mode: "form"; message: string; requestedSchema: JsonObject }
  | { mode: "url"; message: string; url: string };

export type UserAnswer = {
  /** `cancel` also stands for no answer: the time ran out, or the client failed or left. */
  action: "accept" | "decline" | "cancel";
  /** As the client sent it, with exact numbers. It has not been checked against the schema. */
  content?: JsonObject;
};

/**
 * What a call remembers between rounds. Each asker declares a field of its own, which must be JSON.
 * No client can read or alter it, but one can send it twice, so what may happen once is claimed in
 * Postgres.
 */
// biome-ignore lint/suspicious/noEmptyInterface: the askers add to it
export interface AskerStates {}

export interface Asking {
  /** What the client can be asked now. With neither, a call must end without a question. */
  modes: Record<Question["mode"], boolean>;
  /** To the questions of the round before, by their keys. A client may have left one out. */
  answers: Partial<Record<string, UserAnswer>>;
  /** Of all earlier rounds. Empty in the first. */
  state: Partial<AskerStates>;
}

export interface InputRequired {
  status: "input_required";
  /** Without any, the call is just made again after a moment. */
  questions: Record<string, Question>;
  /** Laid over the earlier state, field by field. `undefined` removes one. */
  state: Partial<AskerStates>;
}

export function isInputRequired(reply: object): reply is InputRequired {
  return "status" in reply && reply.status === "input_required";
}

/** How long a user has to answer one round. */
export const ANSWER_WITHIN_MS = 10 * 60_000;

/** As many as the official clients follow. */
export const MOST_ROUNDS = 10;
