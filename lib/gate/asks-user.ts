/** In Latin, full-width, Arabic, Greek and Ethiopic script. */
const QUESTION = /[?？؟\u037e፧][\s"'”’»)\]*_]*$/u;

/** A question that is worded as a request. */
const REQUEST =
  /(^|\b(please|kindly) )(provide|specify|confirm|clarify|share|give me|send me|tell me|choose|pick)\b|\blet me know (which|what|who|when|where|how|whether|the|your)\b|\bi(['’]ll| will|['’]d| would)? need (to know|the|your|an?|more)\b/i;

/** What closes an answer, and asks for nothing that the task needs. */
const COURTESY =
  /\b(any|some)thing else\b|\b(other|further|more) (questions?|help|assistance)\b|\b(how|what) (else )?(can|may) i (help|assist|do for)\b|\bdoes (that|this) help\b/i;

function wordsOf(text: string): string {
  return text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "");
}

/** Whether a reply asks the user for something. It goes by the words, and no model judges it. */
export function asksUser(reply: string, query: string): boolean {
  return reply
    .replace(/<think>[\s\S]*?(<\/think>|$)|```[\s\S]*?```/g, "")
    .split(/(?<=[.!?؟][*_"”)]*)\s+|(?<=[。！？])|\n/u)
    .map((sentence) => sentence.trim())
    .filter((sentence) => ![wordsOf(query), ""].includes(wordsOf(sentence)))
    .some((one) => (QUESTION.test(one) || REQUEST.test(one)) && !COURTESY.test(one));
}
