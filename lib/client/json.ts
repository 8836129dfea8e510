// JSON whose numbers keep every digit, for the client, the server and the console alike. The
// engine's own parser and writer do the work. Node 20's cannot be told about long numbers, so those
// pass through them masked as strings.

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?(?:[eE][+-]?\d+)?$/;
const INTEGER = /^-?\d+$/;

/**
 * A JSON number that a JavaScript number would change, such as a 64-bit id. `String()`, `BigInt()`
 * and `stringifyJson` give its digits, and it can be sent back as it is; `Number()` gives the
 * nearest double. `id + 1` throws where that would lose digits: write `id + 1n`. `JSON.stringify`
 * may write it as a string and `structuredClone` rounds it, so use `stringifyJson` and `parseJson`.
 */
export class ExactNumber extends Number {
  readonly text: string;

  /** Errors quote it, and a bundler would shorten it. */
  static override get name(): string {
    return "ExactNumber";
  }

  constructor(text: string) {
    if (!NUMBER.test(text)) throw new TypeError("An ExactNumber takes the text of a JSON number.");
    super(text);
    this.text = text;
  }

  override toString(): string {
    return this.text;
  }

  /** No operator may turn an id into another, or an addition into joined digits. */
  [Symbol.toPrimitive](hint: string): string | number | bigint {
    if (hint === "string") return this.text;
    if (!INTEGER.test(this.text)) return this.valueOf();
    // `"/posts/" + id` has every digit, and `id + 1` throws unless a double can stand in.
    if (hint === "default") return standsForDouble(this) ? this.valueOf() : BigInt(this.text);
    // `BigInt(id)` reads text exactly, and padding makes `a < b` on two texts a numeric order.
    return this.text.startsWith("-") ? this.text : this.text.padStart(64, "0");
  }

  /** `JSON.stringify` can keep the digits only as a string. */
  toJSON(): string | number {
    return standsForDouble(this) ? this.valueOf() : this.text;
  }
}

/** Whether it is only a double as programs print one: `1e18` in full, or `0.1` to 17 digits. */
function standsForDouble(number: ExactNumber): boolean {
  const double = number.valueOf();
  if (INTEGER.test(number.text)) return String(double) === number.text;
  const printed = Number.isInteger(double) ? undefined : significantDigits(double.toPrecision(17));
  return printed === significantDigits(number.text);
}

/** Not by class, of which each bundle has its own. */
export function isExactNumber(value: unknown): value is ExactNumber {
  return value instanceof Number && "text" in value;
}

export type Json = string | number | ExactNumber | boolean | null | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return isContainer(value) && !Array.isArray(value);
}

/** An object or an array. `typeof` would count an exact number too. */
export function isContainer(value: unknown): value is JsonObject | Json[] {
  return typeof value === "object" && value !== null && !isExactNumber(value);
}

function significantDigits(text: string): string {
  const [mantissa = ""] = text.split(/e/i, 1);
  return /[1-9](?:\d*[1-9])?/.exec(mantissa.replace(".", ""))?.[0] ?? "";
}

/** The value of a JSON number's text: a plain number wherever that is the same value. */
export function readNumber(written: string): number | ExactNumber {
  const value = Number(written);
  const shortest = String(value);
  const fits = shortest === written || significantDigits(shortest) === significantDigits(written);
  if (fits && Math.abs(value) <= Number.MAX_SAFE_INTEGER) return value;
  // A long integer is exact even if a double prints like it, as its binary value is another.
  const text = fits && INTEGER.test(shortest) ? shortest : written.replace(/\.0+$/, "");
  return fits && !INTEGER.test(text) ? value : new ExactNumber(text);
}

/** The same for a decimal as people and YAML write it, such as `+5`, `007`, `.5` or `5.`. */
export function readTypedNumber(typed: string): number | ExactNumber | undefined {
  const [, minus = "", whole = "", fraction = "", exponent = ""] =
    /^(?:\+|(-))?(\d*)(?:\.(\d*))?(e[+-]?\d+)?$/i.exec(typed.trim()) ?? [];
  if (!whole && !fraction) return undefined;
  const digits = whole.replace(/^0+/, "") || "0";
  return readNumber(`${minus}${digits}${fraction && `.${fraction}`}${exponent}`);
}

// Random, so that no text that someone sends can pass for a masked number.
const MASK = `exact${crypto.getRandomValues(new Uint32Array(4)).join("")}:`;
const MASKED = new RegExp(`"${MASK}([-+.\\deE]+)"`, "g");

// A double holds any 15 digits, unless an exponent moves them far. Spelled out, the run of 16 lets
// the engine skip ahead, which `{16}` does not.
const SUSPECT = new RegExp(`${"[\\d.]".repeat(16)}|\\d[eE][+-]?\\d+(?=[\\s,\\]}]|$)`, "g");
const COLON = /\s*:/y;

function isOfNumber(character = " "): boolean {
  return "0123456789.eE+-".includes(character);
}

/** Tells whether a position in JSON text is inside a string. Positions must be asked in order. */
function stringTracker(json: string): (position: number) => boolean {
  let quote = json.indexOf('"');
  let inside = false;
  return (position) => {
    for (; quote >= 0 && quote < position; quote = json.indexOf('"', quote + 1)) {
      let backslashes = 0;
      while (json[quote - backslashes - 1] === "\\") backslashes++;
      if (backslashes % 2 === 0) inside = !inside;
    }
    return inside;
  };
}

/** JSON text with each exact number masked, for a library that will call `JSON.parse` on it. */
export function maskText(json: string): string {
  let isInString: ((position: number) => boolean) | undefined;
  let masked = "";
  let copied = 0;
  SUSPECT.lastIndex = 0;
  for (let found = SUSPECT.exec(json); found; found = SUSPECT.exec(json)) {
    let start = found.index;
    let end = SUSPECT.lastIndex;
    while (isOfNumber(json[start - 1])) start--;
    while (isOfNumber(json[end])) end++;
    SUSPECT.lastIndex = end;
    const written = json.slice(start, end);
    if (json[start - 1] === '"' || !NUMBER.test(written)) continue;
    const number = readNumber(written);
    if (!isExactNumber(number)) continue;
    isInString ??= stringTracker(json);
    // Where a key belongs, a mask would make JSON of what is not.
    COLON.lastIndex = end;
    if (isInString(start) || COLON.test(json)) continue;
    masked += `${json.slice(copied, start)}"${MASK}${number.text}"`;
    copied = end;
  }
  return copied === 0 ? json : masked + json.slice(copied);
}

/** Puts back, in place and at any depth, the numbers of a value that was parsed from `maskText`. */
export function unmaskValue<T>(value: T): T {
  const root = { value };
  const holders: Record<string, unknown>[] = [root];
  for (let holder = holders.pop(); holder; holder = holders.pop()) {
    for (const key in holder) {
      const member = holder[key];
      if (typeof member === "object" && member !== null) holders.push(member as typeof holder);
      else if (typeof member === "string" && member.startsWith(MASK)) {
        holder[key] = new ExactNumber(member.slice(MASK.length));
      }
    }
  }
  return root.value;
}

export function holdsExact(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return typeof value === "bigint";
  if (Array.isArray(value)) return value.some(holdsExact);
  if (isExactNumber(value)) return true;
  for (const key in value) {
    if (holdsExact((value as Record<string, unknown>)[key])) return true;
  }
  return false;
}

type Replacement = (number: ExactNumber, key: string) => unknown;

function stringifyWith(value: unknown, by: Replacement, indent?: number): string {
  function replace(this: Record<string, unknown>, key: string, written: unknown): unknown {
    const held = this[key];
    const number = typeof held === "bigint" ? new ExactNumber(String(held)) : held;
    return isExactNumber(number) ? by(number, key) : written;
  }
  return JSON.stringify(value, replace, indent);
}

/** A value as `JSON.stringify` sees it, with each exact number or bigint replaced. */
export function replaceExact<T>(value: T, by: Replacement): T {
  return holdsExact(value) ? JSON.parse(stringifyWith(value, by)) : value;
}

/** The value with each exact number masked, for a library that will call `JSON.stringify` on it. */
export function maskValue<T>(value: T, textOf: (number: ExactNumber) => string = String): T {
  return replaceExact(value, (number) => MASK + textOf(number));
}

/** Puts back the numbers in JSON text that was written from `maskValue`. */
export function unmaskText(json: string): string {
  return json.replace(MASKED, "$1");
}

/** As `JSON.parse`, but a number that a double would change is an `ExactNumber`. */
export function parseJson(json: string): unknown {
  const masked = maskText(json);
  if (masked === json) return JSON.parse(json);
  try {
    return unmaskValue(JSON.parse(masked));
  } catch {
    // Fails too, with a position in the text as it was given and no mask in its quotation.
    return JSON.parse(json);
  }
}

/** As `JSON.stringify`, but an `ExactNumber` or a bigint is written as the number that it is. */
export function stringifyJson(value: unknown, indent?: number): string {
  if (!holdsExact(value)) return JSON.stringify(value, null, indent);
  return unmaskText(stringifyWith(value, (number) => MASK + number.text, indent));
}
