import { decodeText } from "@/lib/platform/text";
import type { Head } from "@/lib/sources/http/exchange";
import type { Secrets } from "./secrets";

// No standard names these, so they are known by their words: `X-Total-Count`, `x-ms-continuation`,
// `opc-next-page`, `X-WP-TotalPages`, `X-RateLimit-Reset`.
const PAGING =
  /^(link|content-range)$|pagina|paging|cursor|continuation|has-?(more|next|prev)|(^|-)((per|next|prev|last|current)?(pages?|offset)(count|size|number|token)?|total(count|pages|items|results|records)?|next(token|link|marker)?|prev(ious)?|count|limit)(-|$)/;
const RETRY = /(^|-)retry(-|$)|rate-?limit/;
const LOCATION = /^((content-|operation-)?location|azure-asyncoperation)$/;
/** What has one of those words, and is a credential or a note on the server's own workings. */
const PRIVATE =
  /cookie|auth|session|csrf|xsrf|secret|api-?key|access-?token|cache|speed|^x-next-?js/;

/** Nearly every answer has these, so they are spared the patterns. */
const EVERYDAY = new Set(["connection", "content-length", "content-type", "date", "keep-alive"]);

/** The paging, location, etag and retry headers of an answer, with no credential in them. */
export function shownHeaders({ headers }: Head, secrets: Secrets): Record<string, string> {
  const shown: Record<string, string> = {};
  for (const [name, received] of Object.entries(headers)) {
    if (received === undefined || EVERYDAY.has(name) || !isShown(name.replaceAll("_", "-")))
      continue;
    const values = [received].flat().map((value) => withoutSecrets(name, asText(value), secrets));
    const value = [...new Set(values)].join(", ");
    if (!secrets.areIn(value)) shown[name] = value;
  }
  return shown;
}

function isShown(name: string): boolean {
  if (name === "etag" || LOCATION.test(name)) return true;
  return (PAGING.test(name) || RETRY.test(name)) && !PRIVATE.test(name);
}

/** A header arrives as Latin-1, but servers write the names in a URL as UTF-8. */
function asText(value: string): string {
  return decodeText(Buffer.from(value, "latin1")) ?? value;
}

function withoutSecrets(name: string, value: string, { removeFrom }: Secrets): string {
  if (name === "link" && value.includes("<"))
    return value.replace(/(?<=<)[^<>]*(?=>)/g, removeFrom);
  return LOCATION.test(name) || /^(https?:|\/|\?)/.test(value) ? removeFrom(value) : value;
}
