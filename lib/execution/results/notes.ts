// What a model is told beside a result that is not whole. Each note is one line.
import { isJsonObject, type Json } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";
import type { Cut } from "./shorten";
import type { Key } from "./tree";

/** How the whole result is read. */
export interface Reader {
  resultId: string;
  /** Whether the run lists `read_result`. */
  isListed: boolean;
}

const LISTED_CUTS = 4;
const LISTED_KEYS = 40;

/** As JMESPath. */
export function pathInWords(path: Key[]): string {
  const steps = path.map((key) => {
    if (typeof key === "number") return `[${key}]`;
    return `.${/^[a-z_]\w{0,60}$/i.test(key) ? key : JSON.stringify(cutText(key, 60))}`;
  });
  return cutText(steps.join("").replace(/^\./, ""), 120);
}

export function amountIn(amount: string, path: Key[]): string {
  return path.length > 0 ? `${amount} of ${pathInWords(path)}` : amount;
}

export function callToRead(
  reader: Reader,
  more: { select?: string; offset?: number } = {},
): string {
  const args = { resultId: reader.resultId, ...more };
  if (reader.isListed) return `read_result ${JSON.stringify(args)}`;
  return `execute_tool ${JSON.stringify({ tool: "read_result", arguments: args })}`;
}

/** The outermost come first, since they say most. */
export function cutsInWords(cuts: Cut[]): string {
  const blocks = cuts.filter(({ unit }) => unit === "block");
  const left = blocks.reduce((sum, cut) => sum + cut.left, 0);
  const all = [
    ...blocks.slice(0, 1).map((cut) => ({ ...cut, left })),
    ...cuts.filter(({ unit }) => unit !== "block").sort((a, b) => a.path.length - b.path.length),
  ];
  const listed = all
    .slice(0, LISTED_CUTS)
    .map(({ left, total, unit, path }) =>
      amountIn(`${left} of ${total} ${unit}${total === 1 ? "" : "s"}`, path),
    );
  if (all.length > LISTED_CUTS) listed.push(`the ends of ${all.length - LISTED_CUTS} more values`);
  return listed.join("; ");
}

/** Enough to write a `select` by. */
export function shapeInWords(value: Json, depth = 0): string {
  if (Array.isArray(value)) {
    const [first] = value;
    return `a list of ${value.length}${first !== undefined && depth < 2 ? `, the first ${shapeInWords(first, depth + 1)}` : ""}`;
  }
  if (!isJsonObject(value)) return typeof value === "string" ? "a text" : "a single value";
  const keys = Object.keys(value);
  const named = keys
    .slice(0, LISTED_KEYS)
    .map((key) => `${pathInWords([key])}${Array.isArray(value[key]) ? "[]" : ""}`);
  const listed = named.join(", ");
  const isAll = keys.length <= LISTED_KEYS && listed.length <= 400;
  return `an object with ${isAll ? listed || "no keys" : `${cutText(listed, 400)}…`}`;
}
