import { type Options, parse } from "csv-parse/sync";

export interface Row {
  cells: string[];
  line: number;
}

export const UNCLOSED = "A quote opens in this row and is never closed.";

/** A quote that never closes swallows the rest of the file; `unclosedAt` is the line of its row. */
export function rowsOf(text: string, options: Options): { rows: Row[]; unclosedAt?: number } {
  const rows: Row[] = [];
  let unclosedAt: number | undefined;
  let line = 1;
  parse(text, {
    ...options,
    relax_column_count: true,
    relax_quotes: true,
    ltrim: true,
    skip_records_with_error: true,
    on_skip() {
      unclosedAt ??= line;
      return undefined;
    },
    on_record(record: string[], { lines }) {
      const cells = record.map((cell) => cell.trim());
      if (cells.some(Boolean)) rows.push({ cells, line });
      line = lines + 1;
      return null;
    },
  });
  return { rows, unclosedAt };
}
