import {
  decimalOf,
  isContainer,
  isJsonNumber,
  isJsonObject,
  type Json,
  stringifyJson,
} from "@/lib/platform/json";
import { spend } from "@/lib/platform/steps";
import type { Serialization, Style } from "../placement";
import { Unwritable } from "./unsendable";

export type Escape = (text: string) => string;
export type Pair = [name: string, value: string];

const DELIMITERS: Partial<Record<Style, string>> = {
  spaceDelimited: " ",
  pipeDelimited: "|",
  tabDelimited: "\t",
};

/** Past every double. Beyond it, a few characters could ask for a gigabyte of zeros. */
const MAX_SPELLED_EXPONENT = 400;

/** Each value outside JSON is escaped and named by itself, and a long name is written again for each. */
const VALUE_STEPS = 150;

export const verbatim: Escape = (text) => text;

/** Percent-encodes all but RFC 3986's unreserved characters. */
export const percentEncode: Escape = (text) =>
  encodeURIComponent(text).replace(
    /[!'()*]/g,
    (character) => `%${character.charCodeAt(0).toString(16).toUpperCase()}`,
  );

/** RFC 6570's reserved expansion, for the characters that `kept` matches once they are encoded. */
function keeping(kept: RegExp): Escape {
  return (text) =>
    encodeURIComponent(text)
      .replace(kept, decodeURIComponent)
      .replace(/%25(?=[0-9A-F]{2})/gi, "%");
}

// What would end a value, or change its meaning, stays encoded even under `allowReserved`.
const KEEP_RESERVED = {
  query: keeping(/%(2F|3A|3F|40|5B|5D|24|2C|3B|3D)/g),
  path: keeping(/%(3A|40|24|26|2B|2C|3B|3D)/g),
  cookie: keeping(/%(2F|3A|3F|40|5B|5D|23|24|26|2B|3D)/g),
};

export function escapeFor(location: keyof typeof KEEP_RESERVED, how: Serialization): Escape {
  if (how.style === "cookie") return verbatim;
  return how.allowReserved ? KEEP_RESERVED[location] : percentEncode;
}

/** No style says how to write a nested value, and JSON at least loses nothing. */
export function scalarText(value: Json): string {
  spend(VALUE_STEPS);
  if (value === null) return "";
  if (isContainer(value)) return stringifyJson(value);
  const text = String(value);
  if (!isJsonNumber(value) || !/e/i.test(text)) return text;
  // Outside JSON, few parsers of integers or decimals read an exponent.
  const decimal = decimalOf(value);
  return Math.abs(decimal.e) > MAX_SPELLED_EXPONENT ? text : decimal.toFixed();
}

/** A value as one piece of text, for a path or a header. */
export function serializeValue(
  name: string,
  value: Json,
  { style, explode }: Serialization,
  encode: Escape,
): string {
  if (style === "json") return encode(stringifyJson(value));
  if (style === "matrix") {
    return serializePairs(name, value, { style: "form", explode }, encode)
      .map(([key, text]) => (text === "" ? `;${encode(key)}` : `;${encode(key)}=${text}`))
      .join("");
  }
  const parts = partsOf(value, explode, encode);
  if (style === "label") return `.${parts.join(explode ? "." : ",")}`;
  return joinParts(parts, value, style, encode);
}

function pairOf(name: string, value: Json, encode: Escape): Pair {
  spend(name.length);
  return [name, encode(scalarText(value))];
}

/** A value as names and encoded values, for a query, a cookie or a form. */
export function serializePairs(
  name: string,
  value: Json,
  { style, explode }: Serialization,
  encode: Escape,
): Pair[] {
  if (style === "json") return [[name, encode(stringifyJson(value))]];
  if (style === "deepObject") return deepPairs(name, value, encode);
  if (explode && Array.isArray(value)) return value.map((item) => pairOf(name, item, encode));
  if (explode && isJsonObject(value)) {
    return Object.entries(value).flatMap(([key, member]) =>
      (member === null ? [] : [member].flat()).map((item) => pairOf(key, item, encode)),
    );
  }
  const parts = partsOf(value, false, encode);
  return parts.length > 0 ? [[name, joinParts(parts, value, style, encode)]] : [];
}

/** The pairs of a query or a URL-encoded form; `joinPairs` encodes their names. */
export function queryPairs(name: string, value: Json, serialization: Serialization): Pair[] {
  return serializePairs(name, value, serialization, escapeFor("query", serialization));
}

export function encodeName(name: string): string {
  // OData servers look for a literal `$filter`.
  return percentEncode(name).replaceAll("%24", "$");
}

export function joinPairs(pairs: Pair[]): string {
  return pairs.map(([name, value]) => `${encodeName(name)}=${value}`).join("&");
}

function partsOf(value: Json, explode: boolean, encode: Escape): string[] {
  if (!isJsonObject(value)) return [value].flat().map((item) => encode(scalarText(item)));
  return Object.entries(value).flatMap(([key, member]) => {
    const pair = [encode(key), encode(scalarText(member))];
    return explode ? pair.join("=") : pair;
  });
}

function joinParts(parts: string[], value: Json, style: Style, encode: Escape): string {
  const delimiter = DELIMITERS[style];
  if (!delimiter) return parts.join(",");
  // These delimiters are themselves encoded, so nothing tells one from the same character in an item.
  if (isContainer(value) && parts.some((part) => part.includes(encode(delimiter)))) {
    throw new Unwritable(
      `must not have ${JSON.stringify(delimiter)} in an item: it separates them`,
    );
  }
  return parts.join(encode(delimiter));
}

/** OpenAPI defines one level; deeper ones follow the brackets that Rails, PHP and Stripe read. */
function deepPairs(name: string, value: Json, encode: Escape): Pair[] {
  if (!isContainer(value)) return [pairOf(name, value, encode)];
  spend(VALUE_STEPS);
  return Object.entries(value).flatMap(([key, member]) =>
    deepPairs(`${name}[${key}]`, member, encode),
  );
}
