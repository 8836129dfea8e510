import { invalidField } from "@/lib/platform/errors";
import { type Row, rowsOf, UNCLOSED } from "@/lib/platform/reading/csv";
import { inSlices } from "@/lib/platform/slices";
import { bare, LIST_MARK } from "./read-lines";

/** A line or row of a file, which may name a tool. */
export interface Answer {
  line: number;
  name: string;
  cells: string[];
  /** The model that a file of accepted phrases gives for it. */
  model?: string | undefined;
  /** Why it cannot be read. */
  doubt?: string | undefined;
}

type IsTool = (name: string) => boolean;

const MOST_LINES = 200_000;
const SEPARATORS: Record<string, string> = {
  "|": "bars",
  "\t": "tabs",
  ",": "commas",
  ";": "semicolons",
};

// A spreadsheet puts quotes around a comment, and may have split it into cells.
const COMMENT = /^"?#/;
const STAMP = /^"?#\s*\{"*tool[":\s]+([\w./-]+)[",;\s]+stamp[":\s]+(\w+)/;
const WRITER = /^"?# Written by ([^"]{0,199}[^",;\s])/;
const NAME_HEADING = /^(tools?([ _]?(name|id))?|name|id|operation([ _]?id)?)$/i;
const PHRASE_HEADING = /phrase|request|quer(y|ies)|message|^$/i;
const RULE = /^:?-+:?$/;

/** A line's cells, whether it is plain, a list item, or a row of a Markdown table. */
function cellsOf(line: string): string[] {
  const row = line
    .replace(LIST_MARK, "")
    .replace(/^\|/, "")
    .replace(/\\(?=[|_])/g, "");
  return row.split(row.includes("|") ? "|" : "\t");
}

/** What stands next to the tool's name, unless that is a bar with text after it. */
function separatorIn(line: string, isTool: IsTool): string | undefined {
  const parts = line.replace(/^[|,;\t]+|\|[\s"]*(?=[,;\t])/g, "").split(/([|,;\t])/, 20);
  const at = parts.findIndex((part) => isTool(bare(part.replaceAll('"', ""))));
  return at < 0 ? undefined : parts[at === 0 ? 1 : at - 1];
}

/** The one that most tools' lines have. Lines with bars are a sheet too, if some are in quotes. */
async function separatorOf(lines: string[], isTool: IsTool): Promise<string> {
  const votes = new Map(Object.keys(SEPARATORS).map((one) => [one, 0]));
  let quoted: string | undefined;
  await inSlices(lines, (line) => {
    const separator = separatorIn(line, isTool);
    if (separator) votes.set(separator, (votes.get(separator) ?? 0) + 1);
    if (separator === "|" && /^"[^"|]*\||[,;]$/.test(line))
      quoted ??= /([,;])$/.exec(line)?.[1] ?? (/";/.test(line) ? ";" : ",");
  });
  const [[most] = ["|"]] = [...votes].sort(([, one], [, other]) => other - one);
  return most === "|" ? (quoted ?? most) : most;
}

function sheetRows(lines: string[], delimiter: string): Row[] {
  const { rows, unclosedAt } = rowsOf(lines.join("\n"), { delimiter });
  if (unclosedAt) throw invalidField("text", `line ${unclosedAt}: ${UNCLOSED}`);
  return rows.map(({ line, cells }) => {
    const [first = "", ...rest] = cells;
    if (!/\|\s*\S/.test(first)) return { line, cells: [first.replace(/\|$/, ""), ...rest] };
    // Bars still part the phrases, so where the sheet has split one, that was at its own comma.
    return { line, cells: cellsOf(cells.filter(Boolean).join(`${delimiter} `)) };
  });
}

/** Under headings, the names may be in any column, and columns such as notes are left out. */
function columnsUnder(headings: string[]): ((cells: string[]) => string[]) | undefined {
  const labels = headings.map(bare);
  const name = labels.findIndex((label) => NAME_HEADING.test(label));
  const isPhrases = labels.some((label) => label && PHRASE_HEADING.test(label));
  if (name < 0 || (name > 0 && !isPhrases)) return undefined;
  const isRead = (at: number): boolean =>
    at !== name && (!isPhrases || PHRASE_HEADING.test(labels[at] ?? ""));
  return (cells) => [cells[name] ?? "", ...cells.filter((_, at) => isRead(at))];
}

function doubtAbout(line: string, separator: string, isTool: IsTool): string | undefined {
  const own = separatorIn(line, isTool);
  if (!own || own === separator) return undefined;
  return `This line is separated by ${SEPARATORS[own]}, and most others by ${SEPARATORS[separator]}.`;
}

/** Reads lines `name | phrase | phrase` however a chat has dressed them, or a spreadsheet saved them. */
export async function readAnswers(
  text: string,
  isTool: IsTool,
): Promise<{ answers: Answer[]; stamps: [name: string, stamp: string][] }> {
  const all = text.split(/\r\n?|\n/, MOST_LINES + 1);
  if (all.length > MOST_LINES)
    throw invalidField("text", `has over ${MOST_LINES} lines. Split it.`);
  const stamps: [string, string][] = [];
  const writers: (string | undefined)[] = [];
  const lines: string[] = [];
  await inSlices(all, (raw) => {
    const line = raw.trim();
    const [, name, stamp] = STAMP.exec(line) ?? [];
    if (name && stamp) stamps.push([name, stamp]);
    writers.push(WRITER.exec(line)?.[1] ?? writers.at(-1));
    lines.push(COMMENT.test(line) ? "" : raw.replace(/^[\ufeff ]+/, ""));
  });
  const separator = await separatorOf(lines, isTool);
  const rows =
    separator === "|"
      ? lines.map((line, at) => ({ line: at + 1, cells: cellsOf(line) }))
      : sheetRows(lines, separator);

  let answers: Answer[] = [];
  let columns: ReturnType<typeof columnsUnder>;
  let hasBegun = false;
  await inSlices(rows, ({ line, cells }) => {
    const [first = "", ...rest] = columns?.(cells) ?? cells;
    const name = bare(first);
    const isNamed = isTool(name);
    const headed = isNamed ? undefined : columnsUnder(cells);
    // What stands above the first headings is a title.
    if (headed && !hasBegun) answers = [];
    columns = headed ?? columns;
    hasBegun ||= isNamed || headed !== undefined;
    if (headed || RULE.test(name)) return;
    const doubt = isNamed ? undefined : doubtAbout(lines[line - 1] ?? "", separator, isTool);
    const written = rest.flatMap((cell) => cell.split("\n")).filter((cell) => cell.trim());
    answers.push({ line, name, cells: written, model: writers[line - 1], doubt });
  });
  return { answers, stamps };
}
