import { Failure } from "../errors";
import { decimalOf, isContainer, isExactNumber, isJsonNumber } from "../json";
import { cutText } from "../text";

export const MAX_DEPTH = 64;
/** For someone else's document, such as a spec. */
export const MAX_DOCUMENT_DEPTH = 256;
const MAX_DIGITS = 1000;

/** Neither fits in Postgres, nor has a canonical form to hash. */
const UNSTORABLE = /[\0\p{Cs}]/u;

export function invalid(path: (string | number)[], problem: string): Failure {
  const field = cutText(path.join(".").replace(new RegExp(UNSTORABLE, "gu"), "?"), 200);
  return new Failure("invalid_request", `${field ? `${field}:` : "The body"} ${problem}.`, {
    details: { field },
  });
}

function problemOf(scalar: unknown): string | undefined {
  if (typeof scalar === "string") {
    return UNSTORABLE.test(scalar) ? "holds a NUL byte or half of a surrogate pair" : undefined;
  }
  if (isJsonNumber(scalar) && !Number.isFinite(scalar.valueOf())) return "is too large a number";
  if (!isExactNumber(scalar)) return undefined;
  const isLong =
    scalar.text.length > MAX_DIGITS ||
    (scalar.valueOf() === 0 && decimalOf(scalar).e < -MAX_DIGITS);
  return isLong ? `is a number longer than the limit of ${MAX_DIGITS} digits` : undefined;
}

/** Refuses a parsed value that is nested too deeply, or that holds what we cannot store. */
export function checkValue(value: unknown, maxDepth: number = MAX_DEPTH): void {
  const path: (string | number)[] = [];

  function checkScalar(scalar: unknown): void {
    const problem = problemOf(scalar);
    if (!problem) return;
    // An inline spec is kept as JSON text, where an escaped NUL in some pattern does no harm.
    const inSpec = path.length > 1 && path.includes("spec") && maxDepth === MAX_DOCUMENT_DEPTH;
    if (!(inSpec && typeof scalar === "string")) throw invalid(path, problem);
  }

  function visit(at: unknown): void {
    if (!isContainer(at)) {
      checkScalar(at);
      return;
    }
    if (path.length >= maxDepth) {
      throw invalid(path.slice(0, 3), `is nested deeper than the limit of ${maxDepth} levels`);
    }
    if (Array.isArray(at)) {
      for (let index = 0; index < at.length; index++) {
        path.push(index);
        visit(at[index]);
        path.pop();
      }
      return;
    }
    for (const key of Object.keys(at)) {
      path.push(key);
      checkScalar(key);
      visit(at[key]);
      path.pop();
    }
  }
  visit(value);
}
