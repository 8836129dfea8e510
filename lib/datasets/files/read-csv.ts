import { messageOf } from "@/lib/platform/errors";
import { type Row, rowsOf, UNCLOSED } from "@/lib/platform/reading/csv";
import { didYouMean } from "@/lib/platform/reading/did-you-mean";
import { COLUMNS, type Column, columnFor, isForNotes } from "./columns";
import type { WrittenDataset } from "./read-documents";

const DELIMITERS = [",", ";", "\t", "|"];
/** How far down the headings may stand, below a title or Excel's `sep=`. */
const PREAMBLE_LINES = 50;

function isHeadings({ cells }: Row): boolean {
  return cells.length > 1 && cells.some((cell) => columnFor(cell)?.field === "query");
}

/** The delimiter is the one under which some early row has a `query` heading. */
function delimiterOf(text: string): string | undefined {
  return DELIMITERS.find((delimiter) =>
    rowsOf(text, { delimiter, to_line: PREAMBLE_LINES }).rows.some(isHeadings),
  );
}

function headingProblems(headings: string[]): string[] {
  const fields = COLUMNS.map(({ field }) => field);
  const found = headings.map((heading) => columnFor(heading)?.field);
  const wrong = headings.flatMap((heading, at) => {
    const field = found[at];
    if (field) return found.indexOf(field) < at ? `There are two "${field}" columns.` : [];
    if (!heading || isForNotes(heading)) return [];
    const advice = didYouMean(heading, fields) ?? `Use notes, or one of: ${fields.join(", ")}.`;
    return `"${heading}" is not a known column. ${advice}`;
  });
  const missing = ["tenantId", "userId"].filter((field) => !found.includes(field));
  return wrong.length > 0 ? wrong : missing.map((field) => `Add a "${field}" column.`);
}

function readCell({ field, read }: Column, cell: string): unknown {
  try {
    return read(cell);
  } catch (error) {
    throw new Error(`"${field}" must be JSON. ${messageOf(error)}`);
  }
}

function caseOf(headings: string[], cells: string[]): object {
  const principal: Record<string, unknown> = {};
  const fields: Record<string, unknown> = { principal };
  for (const [at, cell] of cells.entries()) {
    const heading = headings[at];
    if (!cell) continue;
    if (!heading) {
      throw new Error(
        `Cell ${at + 1} has no heading. Put quotes around text with a separator in it.`,
      );
    }
    const column = columnFor(heading);
    if (column) (column.inPrincipal ? principal : fields)[column.field] = readCell(column, cell);
  }
  return fields;
}

/** One case a row, as a spreadsheet saves it. */
export function readCsvDataset(file: string, written: string): WrittenDataset {
  const text = written.replace(/\r\n?/g, "\n");
  const dataset: WrittenDataset = { cases: [], mistakes: [] };
  function refuse(line: number, ...messages: string[]): WrittenDataset {
    dataset.mistakes.push(...messages.map((message) => ({ file, line, message })));
    return dataset;
  }
  const delimiter = delimiterOf(text);
  if (!delimiter) {
    return refuse(1, "No row has the headings. Start with: query,tenant,user,acceptable");
  }
  const { rows, unclosedAt } = rowsOf(text, { delimiter });
  if (unclosedAt) return refuse(unclosedAt, UNCLOSED);
  const [headings, ...rest] = rows.slice(rows.findIndex(isHeadings));
  if (!headings) return dataset;
  const problems = headingProblems(headings.cells);
  if (problems.length > 0) return refuse(headings.line, ...problems);
  for (const { cells, line } of rest) {
    try {
      dataset.cases.push({ value: caseOf(headings.cells, cells), lineOf: () => line });
    } catch (error) {
      refuse(line, messageOf(error));
    }
  }
  return dataset;
}
