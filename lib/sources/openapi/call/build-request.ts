import type { Binding } from "@/lib/catalog/definition";
import { type Json, type JsonObject, stringifyJson } from "@/lib/platform/json";
import { limitOf, OVERRUN, withinSteps } from "@/lib/platform/steps";
import type { HttpRequest } from "@/lib/sources/http/exchange";
import type { ParameterPlacement, Placement, QueryStringPlacement } from "../placement";
import { isToken } from "../token";
import { encodeBody, formPairs } from "./encode-body";
import {
  encodeName,
  escapeFor,
  joinPairs,
  type Pair,
  percentEncode,
  queryPairs,
  scalarText,
  serializePairs,
  serializeValue,
  verbatim,
} from "./serialize";
import { Unwritable, unsendable } from "./unsendable";

const LEAVES_ROUTE = 'must not be "." or hold a ".." segment, since it is part of the path';

/** For one argument: about 100,000 values in a URL or a form. JSON is not counted. */
const MAX_STEPS = 20_000_000;

type PathValue = { argument: string; text: string };

/**
 * The request for a call, or throws `invalid_arguments`. `baseQuery` is the query of the configured
 * base URL, which a binding does not hold.
 */
export function buildRequest(binding: Binding, args: JsonObject, baseQuery = ""): HttpRequest {
  const [, method = "", path = "", routeQuery = ""] =
    /^(\S+) ([^?]*)\??(.*)$/.exec(binding.operation) ?? [];
  const placements = (binding.arguments ?? {}) as Record<string, Placement>;
  const pathValues = new Map<string, PathValue>();
  const query: string[] = [];
  const cookies: string[] = [];
  const headers: Record<string, string> = binding.accept ? { accept: binding.accept } : {};
  let body: HttpRequest["body"];

  /** An object names its own parameters, and so could set one that rules were checked on. */
  function refuseTaken(names: string[], location: "query" | "cookie"): void {
    if (names.length === 0) return;
    const fixed = new URLSearchParams(location === "query" ? `${baseQuery}&${routeQuery}` : "");
    const declared = Object.values(placements).map((one) => one.in === location && one.name);
    if (names.some((name) => fixed.has(name) || declared.includes(name))) {
      throw new Unwritable("has a key that is the name of another parameter");
    }
  }

  function place(argument: string, value: Json, placement: Placement): void {
    if (placement.in === "body") {
      const encoded = encodeBody(value, placement);
      headers["content-type"] = encoded.contentType;
      body = encoded.body;
      return;
    }
    if (value === null) return;
    if (placement.in === "querystring") {
      const text = queryString(value, placement);
      refuseTaken([...new URLSearchParams(text).keys()], "query");
      query.push(text);
      return;
    }
    const { name } = placement;
    const ownKeys = (pairs: Pair[]): string[] =>
      pairs.map(([key]) => key).filter((key) => key !== name);
    if (placement.in === "path") {
      pathValues.set(name, { argument, text: pathText(value, placement) });
    } else if (placement.in === "header") {
      headers[name.toLowerCase()] = headerText(serializeValue(name, value, placement, verbatim));
    } else if (placement.in === "query") {
      const pairs = queryPairs(name, value, placement);
      refuseTaken(ownKeys(pairs), "query");
      query.push(joinPairs(pairs));
    } else {
      const pairs = serializePairs(name, value, placement, escapeFor("cookie", placement));
      refuseTaken(ownKeys(pairs), "cookie");
      for (const pair of pairs) cookies.push(cookieText(pair, placement));
    }
  }

  for (const [argument, placement] of Object.entries(placements)) {
    const value = Object.hasOwn(args, argument) ? args[argument] : undefined;
    try {
      if (value === undefined) continue;
      if (withinSteps(MAX_STEPS, () => place(argument, value, placement)) === OVERRUN) {
        throw new Unwritable(`takes more than ${limitOf(MAX_STEPS)} to write; send fewer values`);
      }
    } catch (error) {
      if (error instanceof URIError) throw unsendable(argument, "is not well-formed Unicode");
      throw error instanceof Unwritable ? unsendable(argument, error.message) : error;
    }
  }

  if (cookies.length > 0) headers.cookie = cookies.join("; ");
  const search = [baseQuery, fill(routeQuery, pathValues), ...query].filter(Boolean);
  const route = path.split("/").map((segment) => fillSegment(segment, pathValues));
  const url = new URL(binding.url + route.join("/"));
  url.search = search.join("&");
  return { method, url, headers, body };
}

function pathText(value: Json, placement: ParameterPlacement): string {
  const text = serializeValue(placement.name, value, placement, escapeFor("path", placement));
  if (text === "") throw new Unwritable("must not be empty, since it is part of the path");
  // Some proxies decode slashes before they resolve dot segments.
  if (/(^|%2F|%5C)(\.|%2E){2}(%2F|%5C|%3B|;|$)/i.test(text)) throw new Unwritable(LEAVES_ROUTE);
  return text;
}

function fillSegment(template: string, values: Map<string, PathValue>): string {
  const segment = fill(template, values);
  if (!/^(\.|%2E){1,2}$/i.test(segment)) return segment;
  const name = /\{([^{}]+)\}/.exec(template)?.[1] ?? "";
  throw unsendable(values.get(name)?.argument ?? name, LEAVES_ROUTE);
}

function fill(template: string, values: Map<string, PathValue>): string {
  return template.replace(/\{([^{}]+)\}/g, (_, name: string) => {
    const value = values.get(name);
    if (!value) throw unsendable(name, "needs a value, since it is part of the path");
    return value.text;
  });
}

function headerText(text: string): string {
  if (!/^[\t\x20-\x7e\xa0-\xff]*$/.test(text)) {
    throw new Unwritable("must be one line of Latin-1 text, since it is sent as a header");
  }
  if (/^[\t ]|[\t ]$/.test(text)) {
    throw new Unwritable("must not start or end with a space, which a header would lose");
  }
  return text;
}

function cookieText([name, text]: Pair, { style }: ParameterPlacement): string {
  if (style !== "cookie") return `${encodeName(name)}=${text}`;
  if (!isToken(name) || text.includes(";")) {
    throw new Unwritable('is sent as a cookie without escaping, so it needs plain keys and no ";"');
  }
  return `${name}=${headerText(text)}`;
}

function queryString(value: Json, placement: QueryStringPlacement): string {
  if (placement.format === "json") return percentEncode(stringifyJson(value));
  if (placement.format === "text") return percentEncode(scalarText(value));
  if (typeof value !== "string") return joinPairs(formPairs(value, placement));
  // A form that is declared as a string comes already encoded.
  return encodeURI(value)
    .replaceAll("#", "%23")
    .replace(/%25(?=[0-9A-F]{2})/gi, "%");
}
