import { isSpecType } from "@modelcontextprotocol/client";
import {
  isJsonObject,
  type Json,
  type JsonObject,
  replaceExact,
  stringifyJson,
} from "@/lib/platform/json";
import type { Question } from "@/lib/platform/questions";
import {
  type Link,
  MAX_QUESTION_CHARS,
  MAX_QUESTIONS,
  type Mode,
  type Questions,
  UNASKED,
  type Unasked,
} from "@/lib/sources/question";

export const ELICIT = "elicitation/create";

/** A name before an `@` would show the user another host than the one that they open. */
function isWebAddress(text: string): boolean {
  if (!/^https?:\/\/[^\s\p{C}\\]+$/iu.test(text) || !URL.canParse(text)) return false;
  const { username, password } = new URL(text);
  return username === "" && password === "";
}

function questionIn(params: JsonObject): Question | undefined {
  const { mode = "form", message, url, elicitationId, requestedSchema } = params;
  if (typeof message !== "string") return undefined;
  if (mode === "url") {
    if (typeof url !== "string" || !isWebAddress(url)) return undefined;
    return { mode, message, url, ...(typeof elicitationId === "string" && { elicitationId }) };
  }
  if (mode !== "form" || !isJsonObject(requestedSchema)) return undefined;
  const form = { mode, message, requestedSchema } as const;
  return isSpecType.ElicitRequestFormParams(replaceExact(form, Number)) ? form : undefined;
}

/** Only the fields of a question are kept, or else the reason why it is not put to the user. */
export function readQuestion(
  params: Json | undefined,
  canAsk: readonly Mode[] = [],
): Question | Unasked {
  if (canAsk.length === 0) return UNASKED.caller;
  if (!isJsonObject(params)) return UNASKED.malformed;
  if (stringifyJson(params).length > MAX_QUESTION_CHARS) return UNASKED.large;
  const question = questionIn(params);
  if (!question) return UNASKED.malformed;
  return canAsk.includes(question.mode) ? question : UNASKED.caller;
}

/** Of an `input_required` result. Its tool needs all of its answers, so one refusal stands for all. */
export function readInputRequests(
  { inputRequests, requestState }: JsonObject,
  canAsk: readonly Mode[] = [],
): { questions: Questions; state?: string } | Unasked {
  const state = requestState ?? undefined;
  const requests = inputRequests ?? {};
  if (!isJsonObject(requests) || (state !== undefined && typeof state !== "string")) {
    return UNASKED.malformed;
  }
  if (Object.keys(requests).length > MAX_QUESTIONS) return UNASKED.many;
  if ([state, ...Object.keys(requests)].join("").length > MAX_QUESTION_CHARS) return UNASKED.large;
  const questions: [string, Question][] = [];
  for (const [key, request] of Object.entries(requests)) {
    if (!isJsonObject(request) || request.method !== ELICIT) return UNASKED.other;
    const question = readQuestion(request.params, canAsk);
    if (typeof question === "string") return question;
    questions.push([key, question]);
  }
  if (questions.length === 0 && state === undefined) return UNASKED.malformed;
  return canAsk.length > 0 ? { questions: Object.fromEntries(questions), state } : UNASKED.caller;
}

/** The usable links in the `data` of error -32042. */
export function readLinks(data: Json | undefined): Link[] {
  const listed = isJsonObject(data) && Array.isArray(data.elicitations) ? data.elicitations : [];
  return listed.slice(0, MAX_QUESTIONS).flatMap((one) => {
    const link = isJsonObject(one) && readQuestion({ message: "", ...one, mode: "url" }, ["url"]);
    return typeof link === "object" && link.mode === "url" ? link : [];
  });
}
