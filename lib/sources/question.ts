// What a backend may ask the user of a call.
import { MOST_ROUNDS, type Question, type UserAnswer } from "@/lib/platform/questions";

export type Mode = Question["mode"];
export const MODES: readonly Mode[] = ["form", "url"];

export type Link = Extract<Question, { mode: "url" }> & { elicitationId?: string };

/** Both are by the key that the backend gave each question. */
export type Questions = Record<string, Question>;
export type UserAnswers = Record<string, UserAnswer>;

/** How often one call may stop to ask. It leaves rounds for an approval and a connection. */
export const MAX_ROUNDS = MOST_ROUNDS - 2;
/** In one round. */
export const MAX_QUESTIONS = 8;
/** Of one question with its form, and of the state that a backend wants back. */
export const MAX_QUESTION_CHARS = 64_000;

/** Why a question did not reach the user. The backend, the caller and the trace are all told so. */
export const UNASKED = {
  caller: "the caller cannot show a question of its kind",
  unattributed: "it came on a shared connection, where it may have belonged to another call",
  malformed: "it is neither a valid form nor an http(s) link",
  large: "it is too large",
  many: "the tool asked too many",
  other: "it is a request for sampling or roots, which are not relayed",
} as const;
export type Unasked = (typeof UNASKED)[keyof typeof UNASKED];
