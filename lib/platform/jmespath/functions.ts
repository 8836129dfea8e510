// The functions for which the library's own would round a number, order numbers as text, or do more
// work than is counted. Their arguments' types have been checked.
import Big from "big.js";
import {
  decimalOf,
  type ExactNumber,
  isContainer,
  isJsonNumber,
  isSameJson,
  type Json,
  type JsonObject,
  readNumber,
  readTypedNumber,
  stringifyJson,
} from "../json";
import { roughSize } from "../json-size";
import { spend, stepsLeft } from "../steps";

type Numeric = number | ExactNumber;
export type KeyOf = (item: Json) => Json;

const DECIMAL_STEPS = 30;
/** Beyond any double's, and short of what would take long to add. */
const MAX_EXPONENT = 400;

/** For work on the whole of a value, so many times over. */
export function spendOn(value: Json, times = 1): void {
  spend((roughSize(value, stepsLeft() * 4) * times) / 4);
}

function big(number: Numeric): Big {
  const decimal = decimalOf(number);
  if (Math.abs(decimal.e) > MAX_EXPONENT) throw new Error("a number is too long to compute with");
  spend(DECIMAL_STEPS + decimal.c.length + Math.abs(decimal.e));
  return decimal;
}

/** Undefined unless both are numbers or both are text, such as dates. */
export function compare(a: Json, b: Json): number | undefined {
  if (typeof a === "number" && typeof b === "number") return a - b;
  if (isJsonNumber(a) && isJsonNumber(b)) return big(a).cmp(big(b));
  if (typeof a !== "string" || typeof b !== "string") return undefined;
  spend(Math.min(a.length, b.length) / 64);
  return a === b ? 0 : a < b ? -1 : 1;
}

function sorted(items: Json[], keyOf: KeyOf = (item) => item, direction = 1): Json[] {
  const keyed = items.map((item) => ({ item, key: keyOf(item) }));
  keyed.sort((a, b) => {
    spend(2);
    const order = compare(a.key, b.key);
    if (order !== undefined) return order * direction;
    throw new Error("what is sorted by must be all numbers or all text; filter out the rest first");
  });
  return keyed.map(({ item }) => item);
}

function sumOf(numbers: Numeric[]): Big {
  return numbers.reduce<Big>((sum, number) => sum.plus(big(number)), new Big(0));
}

function numberOf(decimal: Big): Numeric {
  return readNumber(decimal.toFixed());
}

/** To 20 digits past the sum's last, however small that is. */
function meanOf(sum: Big, count: number): Numeric {
  const shift = new Big(`1e${sum.e - sum.c.length + 1}`);
  const digits = new Big(`${sum.s < 0 ? "-" : ""}${sum.c.join("")}`);
  return numberOf(digits.div(count).times(shift));
}

function rounded(number: Numeric, isUp: boolean): Numeric {
  const decimal = big(number);
  return numberOf(decimal.round(0, decimal.gt(0) === isUp ? Big.roundUp : Big.roundDown));
}

export const OWN_FUNCTIONS: Record<string, (...args: never[]) => Json> = {
  abs: (number: Numeric) => numberOf(big(number).abs()),
  ceil: (number: Numeric) => rounded(number, true),
  floor: (number: Numeric) => rounded(number, false),
  sum: (numbers: Numeric[]) => numberOf(sumOf(numbers)),
  avg: (numbers: Numeric[]) => (numbers.length ? meanOf(sumOf(numbers), numbers.length) : null),
  sort: (items: Json[]) => sorted(items),
  sort_by: (items: Json[], keyOf: KeyOf) => sorted(items, keyOf),
  min: (items: Json[]) => sorted(items)[0] ?? null,
  min_by: (items: Json[], keyOf: KeyOf) => sorted(items, keyOf)[0] ?? null,
  max: (items: Json[]) => sorted(items, undefined, -1)[0] ?? null,
  max_by: (items: Json[], keyOf: KeyOf) => sorted(items, keyOf, -1)[0] ?? null,
  map: (keyOf: KeyOf, items: Json[]) => items.map((item) => keyOf(item)),
  merge: (...objects: JsonObject[]) => Object.fromEntries(objects.flatMap(Object.entries)),
  reverse: (value: string | Json[]) =>
    typeof value === "string" ? [...value].reverse().join("") : value.toReversed(),
  contains(subject: string | Json[], sought: Json) {
    if (typeof subject === "string") return typeof sought === "string" && subject.includes(sought);
    if (isContainer(sought)) for (const one of [subject, sought]) spendOn(one);
    spendOn(sought, subject.length / 4);
    return subject.some((item) => isSameJson(item, sought));
  },
  join(glue: string, texts: string[]) {
    spend(texts.reduce((sum, text) => sum + text.length + glue.length, 0) / 4);
    return texts.join(glue);
  },
  to_number: (value: Json) =>
    isJsonNumber(value)
      ? value
      : typeof value === "string"
        ? (readTypedNumber(value) ?? null)
        : null,
  to_string(value: Json) {
    spendOn(value);
    return typeof value === "string" ? value : stringifyJson(value);
  },
};
