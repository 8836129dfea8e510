// Ajv knows only doubles. It gets a copy of the value with a stand-in for each exact number, and the
// keywords here, which replace its own, look behind the stand-ins.
import type { FuncKeywordDefinition } from "ajv";
import type { DataValidationCxt } from "ajv/dist/types/index.js";
import {
  canonicalJson,
  decimalOf,
  type ExactNumber,
  isContainer,
  isJsonNumber,
  isWhole,
  type Json,
  type JsonObject,
  mapExact,
  stringifyJson,
} from "./json";
import { spend } from "./steps";
import { cutText } from "./text";

type JsonNumber = number | ExactNumber;
type Test<Value> = (value: Value) => boolean;

const DECIMAL_STEPS = 20;

const originals = new WeakMap<object, Json>();

/** What to validate in place of `value`. A stand-in tells only whether its number is an integer. */
export function standIn(value: Json): [Json, DataValidationCxt] {
  const plain = (number: ExactNumber): number => (isWhole(decimalOf(number)) ? 0 : 0.5);
  const parentData = mapExact([value], plain, originals) as [JsonObject];
  const [rootData] = parentData;
  return [
    rootData,
    { instancePath: "", parentData, parentDataProperty: 0, rootData, dynamicAnchors: {} },
  ];
}

function behind(data: Json, place: DataValidationCxt | undefined): Json {
  if (isContainer(data)) return originals.get(data) ?? data;
  const holder = typeof data === "number" && place && originals.get(place.parentData);
  return holder ? ((holder as JsonObject)[place.parentDataProperty] as Json) : data;
}

/** Ajv keeps the keywords that count, and no count comes near a double's last digit. */
export function withPlainCounts(schema: JsonObject): JsonObject {
  const counts = /^(min|max)(Length|Items|Properties|Contains)$/;
  return mapExact(schema, (number, key) =>
    counts.test(key) ? Number(number) : number,
  ) as JsonObject;
}

function keyword<Given extends Json, Value extends Json>(
  declared: Pick<FuncKeywordDefinition, "keyword" | "type" | "schemaType">,
  message: (given: Given) => string,
  testOf: (given: Given) => Test<Value>,
): FuncKeywordDefinition {
  return {
    ...declared,
    errors: false,
    error: { message: ({ schema }) => message(schema) },
    compile(given: Given) {
      const test = testOf(given);
      return (data: Json, place?: DataValidationCxt) => {
        spend(1);
        return test(behind(data, place) as Value);
      };
    },
  };
}

function numeric(
  name: string,
  wording: string,
  holds: (value: JsonNumber, given: JsonNumber) => boolean,
): FuncKeywordDefinition {
  return keyword<JsonNumber, JsonNumber>(
    { keyword: name, type: "number" },
    (given) => `must be ${wording} ${String(given)}`,
    (given) => {
      if (!isJsonNumber(given)) throw new Error(`${name} must be a number`);
      return (value) => holds(value, given);
    },
  );
}

function compare(a: JsonNumber, b: JsonNumber): number {
  // Rounding keeps the order, so digits are needed only where the doubles are the same.
  const apart = a.valueOf() - b.valueOf();
  if (apart || (typeof a === "number" && typeof b === "number")) return apart;
  spend(DECIMAL_STEPS);
  return decimalOf(a).cmp(decimalOf(b));
}

/** Beyond a double's range the long division would have no end. */
function isMultiple(value: JsonNumber, of: JsonNumber): boolean {
  if (!Number.isFinite(value.valueOf()) || of.valueOf() === 0) return false;
  if (Number.isSafeInteger(value) && Number.isSafeInteger(of)) return +value % +of === 0;
  const [dividend, divisor] = [decimalOf(value), decimalOf(of)];
  spend(DECIMAL_STEPS + Math.max(dividend.e - divisor.e, 0) * (4 + divisor.c.length));
  return dividend.mod(divisor).eq(0);
}

/** Equal values have the same key in a set, once texts are kept apart from the rest. */
function keyOf(value: Json): Json {
  if (typeof value !== "object" || value === null) return value;
  const text = canonicalJson(value);
  spend(10 + text.length);
  return isContainer(value) || String(value.valueOf()) !== text ? text : value.valueOf();
}

class JsonSet {
  private readonly texts = new Set<Json>();
  private readonly others = new Set<Json>();

  /** Whether the value is new. */
  add(value: Json): boolean {
    const set = typeof value === "string" ? this.texts : this.others;
    return set.size < set.add(keyOf(value)).size;
  }

  has(value: Json): boolean {
    if (typeof value === "string") return this.texts.has(value);
    return this.others.size > 0 && this.others.has(keyOf(value));
  }
}

function isOneOf(allowed: Json[]): Test<Json> {
  const set = new JsonSet();
  for (const one of allowed) set.add(one);
  const hasContainers = allowed.some(isContainer);
  return (value) => (hasContainers || !isContainer(value)) && set.has(value);
}

function areUnique(items: Json[]): boolean {
  spend(items.length * 4);
  const seen = new JsonSet();
  return items.every((item) => seen.add(item));
}

function listed(allowed: Json): string {
  return cutText(stringifyJson(allowed), 500);
}

export const EXACT_KEYWORDS: FuncKeywordDefinition[] = [
  numeric("maximum", "<=", (value, bound) => compare(value, bound) <= 0),
  numeric("minimum", ">=", (value, bound) => compare(value, bound) >= 0),
  numeric("exclusiveMaximum", "<", (value, bound) => compare(value, bound) < 0),
  numeric("exclusiveMinimum", ">", (value, bound) => compare(value, bound) > 0),
  numeric("multipleOf", "multiple of", isMultiple),
  keyword<Json, Json>(
    { keyword: "const" },
    (allowed) => `must be equal to constant: ${listed(allowed)}`,
    (allowed) => isOneOf([allowed]),
  ),
  keyword<Json[], Json>(
    { keyword: "enum", schemaType: "array" },
    (allowed) => `must be equal to one of the allowed values: ${listed(allowed)}`,
    isOneOf,
  ),
  // Ajv's own also compares every pair, which a long list of objects turns into minutes.
  keyword<boolean, Json[]>(
    { keyword: "uniqueItems", type: "array" },
    () => "must not hold the same item twice",
    (unique) => (items) => !unique || areUnique(items),
  ),
];
