// What a model would miss in a result's content alone. The MCP endpoint says it in the same words.
import { isJsonObject, stringifyJson } from "./json.ts";
import { isSameJson, spelledBy } from "./json-values.ts";
import type { HttpDetails } from "./wire.js";

type Header = [name: string, value: string];

const LINK = /<([^<>]*)>((?:"(?:[^"\\]|\\.)*"|[^,"<])*)/g;
const LINK_PARAMETER = /;\s*([\w*-]+)\s*=\s*("(?:[^"\\]|\\.)*"|[^;]*)/g;
// No standard names these, so they are known by their words.
const HAS_MORE = /has[-_]?(?:more|next)/;
const NEXT = /(?:^|[-_])(?:next(?:page|cursor|token|link|marker|offset)?(?:[-_]|$)|continuation)/;
const PAGE = /^x-(?:pagination-)?(?:current-)?page$/;
const PAGE_COUNT = /(?:total-?pages|page-?count)$/;
const TOTAL = /(?:^|[-_])total|page-?count$/;
const LOCATIONS = ["location", "operation-location"];

/** The target of a `Link` header's `rel="next"`, as RFC 8288 reads it. */
function nextLink(header: string): string | undefined {
  for (const [, target, parameters = ""] of header.matchAll(LINK)) {
    const all = [...parameters.matchAll(LINK_PARAMETER)];
    const wordsOf = (wanted: string): string[] =>
      (all.find(([, name]) => name?.toLowerCase() === wanted)?.[2] ?? "")
        .toLowerCase()
        .split(/["\s]+/);
    // Sentry always links a next page, and says beside the link whether it is empty.
    const isEmpty = wordsOf("results").includes("false");
    if (wordsOf("rel").includes("next") && !isEmpty) return target;
  }
  return undefined;
}

function showsMore(name: string, value: string, headers: Header[]): boolean {
  if (HAS_MORE.test(name)) return /^(?:true|1)$/i.test(value);
  if (NEXT.test(name)) return !/^(?:|0|-1|null|none|false)$/i.test(value.trim());
  if (PAGE.test(name)) {
    const countIn = (names: RegExp): number =>
      Number(headers.find(([other]) => names.test(other))?.[1]);
    return +value < (countIn(PAGE_COUNT) || countIn(/total(?:-count)?$/) / countIn(/per-?page$/));
  }
  if (name === "x-pagination") return /"has_?(?:more|next)\w*":\s*true/i.test(value);
  const [, last, total] = /^\D*\d+-(\d+)\/(\d+)$/.exec(value) ?? [];
  return name === "content-range" && Number(last) + 1 < Number(total);
}

/** Undefined unless the headers show more pages, or a `Location` to follow. */
export function httpNote(http: HttpDetails | undefined): string | undefined {
  if (!http) return undefined;
  const headers = Object.entries(http.headers);
  const next = nextLink(http.headers.link ?? "");
  const signs = headers.filter(([name, value]) => showsMore(name, value, headers));
  if (next !== undefined) signs.unshift(["next", next]);
  const totals = headers.filter(([name]) => TOTAL.test(name));
  const locations = headers.filter(([name, value]) => LOCATIONS.includes(name) && value);
  const list = (some: Header[]): string => some.map((one) => one.join(": ")).join(" | ");
  const lines = [
    signs.length > 0 && `There are more pages. ${list([...signs, ...totals])}`,
    locations.length > 0 && `The answer was HTTP ${http.status}. ${list(locations)}`,
  ];
  return lines.filter(Boolean).join("\n") || undefined;
}

/** Structured content as JSON, unless the result's texts already say the same. */
export function unsaidStructure(texts: string[], structured: unknown): string | undefined {
  if (structured === undefined) return undefined;
  const json = stringifyJson(structured);
  if (texts.includes(json)) return undefined;
  const values = texts.map(spelledBy);
  const said = [...values, ...texts, values, texts];
  // Servers wrap what is not an object, as `{"result": …}`, and write a list a block to an item.
  const members = isJsonObject(structured) ? Object.values(structured) : [];
  const forms = members.length === 1 ? [structured, ...members] : [structured];
  const isSaid =
    texts.length > 0 && forms.some((form) => said.some((one) => isSameJson(one, form)));
  return isSaid ? undefined : json;
}

/** Whether Toolcrib wrote this block, to say what a result leaves out. */
export function isNote({ _meta }: Record<string, unknown>): boolean {
  return isJsonObject(_meta) && _meta["toolcrib/note"] === true;
}
