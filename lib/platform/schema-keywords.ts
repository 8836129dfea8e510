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
import { cutText } from "./text";

type JsonNumber = number | ExactNumber;
type Test<Value> = (value: Value) => boolean;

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
      return (data: Json, place?: DataValidationCxt) => test(behind(data, place) as Value);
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
  return typeof a === "number" && typeof b === "number" ? a - b : decimalOf(a).cmp(decimalOf(b));
}

/** Beyond a double's range the long division would have no end. */
function isMultiple(value: JsonNumber, of: JsonNumber): boolean {
  const inRange = Number.isFinite(Number(value)) && Number(of) !== 0;
  return inRange && decimalOf(value).mod(decimalOf(of)).eq(0);
}

function isOneOf(allowed: Json[]): Test<Json> {
  const texts = new Set(allowed.filter((one) => typeof one === "string"));
  const others = new Set(allowed.filter((one) => typeof one !== "string").map(canonicalJson));
  return (value) =>
    typeof value === "string"
      ? texts.has(value)
      : others.size > 0 && others.has(canonicalJson(value));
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
    (unique) => (items) => !unique || new Set(items.map(canonicalJson)).size === items.length,
  ),
];
