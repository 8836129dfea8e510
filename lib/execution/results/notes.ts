// What a model is told beside a result that is not whole. Each note is one line.
import type { Projection } from "@/lib/platform/jmespath/project";
import { isJsonObject, type Json, type JsonObject } from "@/lib/platform/json";
import { keysIn } from "@/lib/platform/json-size";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import { cutText } from "@/lib/platform/text";
import type { Cut } from "./shorten";
import type { Key } from "./tree";

/** How the whole result is read. */
export interface Reader {
  resultId: string;
  /** Whether the run lists `read_result`. */
  isListed: boolean;
  /** What the request gave, without which the next would have no budget or another. */
  maxTokens?: number;
}

const LISTED_CUTS = 4;
const LISTED_KEYS_LENGTH = 400;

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
  const args = { resultId: reader.resultId, ...more, maxTokens: reader.maxTokens };
  if (reader.isListed) return `read_result ${JSON.stringify(args)}`;
  return `execute_tool ${JSON.stringify({ tool: "read_result", arguments: args })}`;
}

function counted(count: number, unit: string): string {
  return `${count} ${unit}${count === 1 ? "" : "s"}`;
}

/** The outermost come first, since they say most. */
export function cutsInWords(cuts: Cut[]): string {
  const leftOf = (unit: Cut["unit"]): number =>
    cuts.reduce((sum, cut) => sum + (cut.unit === unit ? cut.left : 0), 0);
  const whole = (["image", "block"] as const)
    .filter(leftOf)
    .map((unit) => counted(leftOf(unit), unit));
  const ends = cuts
    .filter(({ unit }) => unit !== "image" && unit !== "block")
    .sort((a, b) => a.path.length - b.path.length)
    .map(({ left, total, unit, path }) => amountIn(`${left} of ${counted(total, unit)}`, path));
  const more =
    ends.length > LISTED_CUTS
      ? [`parts of ${counted(ends.length - LISTED_CUTS, "more value")}`]
      : [];
  return [...whole, ...ends.slice(0, LISTED_CUTS), ...more].join("; ");
}

function keysInWords(value: JsonObject): string {
  const keys = keysIn(value);
  const named: string[] = [];
  for (const key of keys) {
    if (named.join().length > LISTED_KEYS_LENGTH) break;
    named.push(pathInWords([key]));
  }
  const more = keys.length > named.length ? ` and ${keys.length - named.length} more` : "";
  return (named.join(", ") || "no keys") + more;
}

/** Enough to write a `select` by: its keys, and those of the items of its first list. */
export function shapeInWords(value: Json, depth = 0): string {
  if (Array.isArray(value)) {
    const first =
      value[0] !== undefined && depth < 2 ? `, the first ${shapeInWords(value[0], depth + 1)}` : "";
    return `a list of ${value.length}${first}`;
  }
  if (!isJsonObject(value)) return typeof value === "string" ? "a text" : "a single value";
  const list = depth === 0 ? keysIn(value).find((key) => Array.isArray(value[key])) : undefined;
  const inner =
    list === undefined ? "" : `; ${pathInWords([list])} is ${shapeInWords(value[list] as Json, 1)}`;
  return `an object with ${keysInWords(value)}${inner}`;
}

/** Why a projection probably is not what was meant, if anything speaks for that. */
export function missInWords(
  select: string,
  whole: Json,
  { value, missing }: Projection,
): string | undefined {
  if (!missing) {
    return value === null
      ? `select matched nothing. The result is ${shapeInWords(whole)}.`
      : undefined;
  }
  const { key, within } = missing;
  const near = isJsonObject(within) && didYouMean(key, keysIn(within).slice(0, 1000));
  const quotes =
    select.includes(`"${key}"`) && "Text goes in single quotes; double quotes name a key.";
  const found = `select found no key ${pathInWords([key])} in ${shapeInWords(within, 1)}.`;
  return [found, near || quotes].filter(Boolean).join(" ");
}
