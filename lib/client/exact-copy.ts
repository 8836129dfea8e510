import { ToolcribError } from "./errors.js";
import { isExactNumber, maskValue, unmaskValue } from "./json.js";
import { pointerTo } from "./json-values.js";
import type { Arguments } from "./wire.js";

type RefusalCode = "invalid_request" | "invalid_arguments";

/** Those of a time in milliseconds, which programs multiply into nanoseconds. */
const ROUND_DIGITS = 13;

/** A double in this range may be what is left of another integer. */
function isUnsafe(number: number): boolean {
  return !(Math.abs(number) <= Number.MAX_SAFE_INTEGER);
}

/**
 * An unsafe number that was evidently not meant as it stands. A round one, such as 5e18, is taken
 * for a quantity, and so is any from 1e21, which is past 64 bits and is written with an exponent.
 */
function looksRounded(number: number): boolean {
  if (!Number.isFinite(number)) return true;
  const size = Math.abs(number);
  return isUnsafe(size) && size < 1e21 && String(size).replace(/0+$/, "").length > ROUND_DIGITS;
}

/**
 * The value as JSON will carry it, bigints and exact numbers with every digit. `check` sees each
 * plain number and its JSON Pointer, and throws to refuse it.
 */
function exactCopy<T>(value: T, check: (number: number, path: string) => void): T {
  const paths = new Map<unknown, string>();
  function replace(this: Record<string, unknown>, key: string, written: unknown): unknown {
    const held = this[key];
    if (isExactNumber(held)) return maskValue(held);
    if (typeof written === "bigint") return maskValue(written);
    const above = paths.get(this);
    const path = above === undefined ? "" : pointerTo(above, key);
    if (typeof written === "number") check(written, path);
    if (typeof written === "object") paths.set(written, path);
    return written;
  }
  return unmaskValue(JSON.parse(JSON.stringify(value, replace)));
}

function refusal(code: RefusalCode, path: string, reason: string): ToolcribError {
  return new ToolcribError({
    code,
    message: `Nothing was sent: ${path} ${reason}.`,
    stage: code === "invalid_arguments" ? "select" : undefined,
    retryable: false,
    details: { problems: [{ path, reason }] },
  });
}

/** A copy of what a program wants sent. Throws for a number that would arrive as another. */
export function copyToSend<T>(value: T, code: RefusalCode): T {
  return exactCopy(value, (number, path) => {
    if (!looksRounded(number)) return;
    const reason = Number.isFinite(number)
      ? "is too long for a JavaScript number; give it as a bigint, an ExactNumber or a string of digits"
      : `is ${number}, which JSON cannot hold`;
    throw refusal(code, path, reason);
  });
}

/**
 * Throws for a number that a provider's SDK may have rounded as it parsed a model's arguments.
 * Round ones too: unlike a program, a model can simply write the call again.
 */
export function refuseRounded(args: Arguments): void {
  exactCopy(args, (number, path) => {
    if (!isUnsafe(number)) return;
    const reason =
      "is too long a number and may have lost digits on its way here; " +
      "make the call again with all its digits as a string, in quotes";
    throw refusal("invalid_arguments", path, reason);
  });
}
