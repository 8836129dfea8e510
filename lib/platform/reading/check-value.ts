import { Failure } from "../errors";
import { decimalOf, isContainer, isExactNumber, isJsonNumber } from "../json";
import { cutText } from "../text";

export const MAX_DEPTH = 64;
/** For someone else's document, such as a spec. */
export const MAX_DOCUMENT_DEPTH = 256;
const MAX_DIGITS = 1000;

/** Neither fits in Postgres, nor has a canonical form to hash. */
const UNSTORABLE = /[\0\p{Cs}]/u;

export function invalid(path: string[], problem: string): Failure {
  const field = cutText(path.join(".").replace(new RegExp(UNSTORABLE, "gu"), "?"), 200);
  return new Failure("invalid_request", `${field ? `${field}:` : "The body"} ${problem}.`, {
    details: { field },
  });
}

/** Refuses a parsed value that is nested too deeply, or that holds what we cannot store. */
export function checkValue(value: unknown, maxDepth: number = MAX_DEPTH): void {
  const path: string[] = [];
  function visit(at: unknown): void {
    // An inline spec is kept as JSON text, where an escaped NUL in some pattern does no harm.
    const inSpec = path.length > 1 && path.includes("spec") && maxDepth === MAX_DOCUMENT_DEPTH;
    if (typeof at === "string" && !inSpec && UNSTORABLE.test(at)) {
      throw invalid(path, "holds a NUL byte or half of a surrogate pair");
    }
    if (isJsonNumber(at) && !Number.isFinite(Number(at))) {
      throw invalid(path, "is too large a number");
    }
    if (isExactNumber(at) && (at.text.length > MAX_DIGITS || decimalOf(at).e < -MAX_DIGITS)) {
      throw invalid(path, `is a number longer than the limit of ${MAX_DIGITS} digits`);
    }
    if (!isContainer(at)) return;
    if (path.length >= maxDepth) {
      throw invalid(path.slice(0, 3), `is nested deeper than the limit of ${maxDepth} levels`);
    }
    for (const [key, member] of Object.entries(at)) {
      path.push(key);
      visit(key);
      visit(member);
      path.pop();
    }
  }
  visit(value);
}
