import { stripVTControlCharacters } from "node:util";
import { isJsonObject } from "@/lib/platform/json";
import { clipped, plainForm } from "@/lib/platform/text";
import type { DraftKind } from "./drafting";
import { STYLES } from "./prompt";

const LONGEST_PHRASE = 200;
export const LIST_MARK = /^\s*(?:[-*•–]\s+|\(?\d{1,4}[.):]\s+)/;

const EXAMPLES = new Set(Object.values(STYLES).flatMap(({ example }) => example.map(plainForm)));
/** What a model says to whoever asked it, which no user would type. */
const CHATTER =
  /^(sure\b|certainly\b|of course\b|here (is|are)\b|here's\b|i hope\b|let me know if\b|(i'm |i am )?sorry\b|i (cannot|can't) (help|assist|comply)|i (will not|won't|am unable to)\b|as an ai\b)/i;

/** Each is a reason to leave a line out. */
const FLAWS: [(line: string) => boolean, string][] = [
  [(line) => line.length > LONGEST_PHRASE, `is over ${LONGEST_PHRASE} characters`],
  [(line) => !/\p{L}.*\p{L}/u.test(line), "has no words"],
  [(line) => line.includes("\ufffd"), "has a damaged character"],
  [(line) => /:$|^[[{<]|^"?\w+":/.test(line) || CHATTER.test(line), "is not a request"],
  [(line) => EXAMPLES.has(plainForm(line)), "is from the example"],
];

/** Without the emphasis and quotes around it, or characters that a reviewer could not see. */
export function bare(text: string): string {
  const line = stripVTControlCharacters(text)
    .replace(/(?![\u200c\u200d])[\p{Cf}\p{Cs}]|\*\*|`/gu, "")
    .replace(/[\s\p{Cc}]+/gu, " ")
    .trim();
  return /^["'“‘«*]([^"“”]*)["'”’»*][,.]?$/.exec(line)?.[1]?.trim() ?? line;
}

/** The lines that are fit to be searched, each once, and what was wrong with the others. */
export function usableLines(written: string[], most: number): { lines: string[]; flaws: string[] } {
  const kept = new Map<string, string>();
  const flaws: string[] = [];
  // No phrase holds a bar, so each can be written to a file and read again.
  for (const line of written.flatMap((one) => one.split("|").map(bare)).filter(Boolean)) {
    if (kept.has(plainForm(line))) continue;
    const flaw =
      kept.size === most ? `is past the first ${most}` : FLAWS.find(([has]) => has(line))?.[1];
    if (flaw) flaws.push(`"${clipped(line)}" ${flaw}.`);
    else kept.set(plainForm(line), line);
  }
  return { lines: [...kept.values()], flaws };
}

/** A list, or an object's list under the tool's name or a usual key. Another tool's is not taken. */
function listIn(value: unknown, name: string): string[] {
  if (Array.isArray(value)) return value.filter((one) => typeof one === "string");
  if (!isJsonObject(value)) return [];
  return listIn(value[name] ?? value.phrases ?? value.requests ?? value.messages, name);
}

function fromJson(text: string, name: string): string[] | undefined {
  const start = text.search(/^\s{0,8}[[{]/m);
  if (start < 0) return undefined;
  const end = Math.max(text.lastIndexOf("]"), text.lastIndexOf("}"));
  try {
    return listIn(JSON.parse(text.slice(start, end + 1)), name);
  } catch {
    return undefined;
  }
}

/** A small model fills its list by saying a line again with more at the end. */
function withoutPadding(lines: string[]): string[] {
  const plain = lines.map((line) => plainForm(bare(line)));
  const isPadded = (line: string, at: number): boolean =>
    plain.slice(0, at).some((earlier) => earlier.includes(" ") && line.startsWith(`${earlier} `));
  return lines.filter((_, at) => !isPadded(plain[at] ?? "", at));
}

const MOST_REPLY_LINES = 100;
const LONGEST_REPLY = 20_000;

/** What a model wrote about one tool, in whichever form it chose. */
export function linesOfReply(
  { text, isCutOff }: { text: string; isCutOff: boolean },
  name: string,
  kind: DraftKind,
): string[] {
  const said = (text.split(/<\/(?:think|thinking|reasoning)>/).at(-1) ?? "")
    .replace(/<(?:think|thinking|reasoning)>[\s\S]*/, "")
    .slice(0, LONGEST_REPLY);
  const fenced = /^ ?```\w*\s([\s\S]*?)```/m.exec(said)?.[1];
  const listed = fromJson(fenced ?? said, name);
  if (listed) return listed;
  const lines = (fenced ?? said).split(/\r?\n/);
  if (isCutOff && !fenced) lines.pop();
  const items = lines
    .filter((line) => LIST_MARK.test(line))
    .map((line) => line.replace(LIST_MARK, ""));
  const written = (items.length > 0 ? items : lines).flatMap((line) => {
    const [first = "", ...rest] = line.split("|");
    return rest.length === 0 ? first : bare(first) === name ? rest : [];
  });
  // Unmarked lines are reasoning if they were cut off, and one in place of four phrases is a remark.
  const isList =
    items.length > 0 || (!isCutOff && (kind === "dataset" || written.filter(bare).length > 1));
  return isList ? withoutPadding(written.slice(0, MOST_REPLY_LINES)) : [];
}
