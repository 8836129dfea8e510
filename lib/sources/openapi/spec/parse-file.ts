import type { YAMLException } from "js-yaml";
import { messageOf } from "@/lib/platform/errors";
import { type Json, parseJson } from "@/lib/platform/json";
import { decodeText } from "@/lib/platform/text";
import { OverLimit, openMeter, type Tally } from "./limits";
import { parseYaml } from "./parse-yaml";

/** One file of a spec. */
export interface SpecFile {
  /** Bytes stay bytes, so that a large spec is decoded off the server's thread. */
  content: string | Uint8Array;
  /** As its server declared it. */
  charset?: string;
  /** Where it was found, after redirects and links. An inline spec was found nowhere. */
  url?: string;
}

/** A file's fault. The message follows the file's name, as in "… is empty". */
export class Unreadable extends Error {}

/** The file is not a spec with a mistake in it, but something else. */
export class Unrelated extends Unreadable {}

export function textOfFile({ content, charset }: SpecFile): string {
  if (typeof content === "string") return content.replace(/^\uFEFF/, "");
  // Servers label UTF-8 files with their default charset, so the label only has the second word.
  const unicode = decodeText(content);
  const text = unicode?.includes("\0") === false ? unicode : decodeText(content, charset);
  if (text === undefined) throw new Unreadable("is not UTF-8 text. Save it as UTF-8");
  return text;
}

/** Reads JSON or YAML, or throws `Unreadable` or `OverLimit`. */
export function parseFile(file: SpecFile, tally: Tally): Json {
  const text = textOfFile(file);
  if (text.trim() === "") throw new Unrelated("is empty");
  if (/^\s*</.test(text) && !/^\s*<<\s*:/.test(text)) {
    throw new Unrelated("is HTML or XML, where JSON or YAML is needed");
  }
  // YAML may start with a brace too, but then with a bare key.
  const value = /^\s*[{[](?!\s*[\w$]+:\s)/.test(text) ? readJson(text, tally) : readYaml(text);
  openMeter(text)(value);
  return value;
}

function readJson(text: string, tally: Tally): Json {
  tally.addJson(text);
  try {
    return parseJson(text) as Json;
  } catch (error) {
    const message = messageOf(error);
    const problem = message.replace(/(?: in JSON)? at position.*|, (?:\.\.\.)?".*/s, "");
    const line = text.slice(0, errorPosition(message, text)).split("\n").length;
    throw new Unreadable(`is not valid JSON: ${problem} at line ${line}`);
  }
}

/** V8 gives the position, or else quotes the ten characters either side of it. */
function errorPosition(message: string, text: string): number {
  const position = /at position (\d+)/.exec(message)?.[1];
  if (position) return Number(position);
  const [, cut, excerpt] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid/s.exec(message) ?? [];
  if (excerpt === undefined) return text.length;
  return cut ? text.indexOf(excerpt) + 10 : 0;
}

function readYaml(text: string): Json {
  try {
    return parseYaml(text) as Json;
  } catch (error) {
    if (error instanceof OverLimit) throw error;
    const { reason = messageOf(error), mark } = error as Partial<YAMLException>;
    throw new Unreadable(`is not valid YAML: ${reason}${mark ? ` at line ${mark.line + 1}` : ""}`);
  }
}
