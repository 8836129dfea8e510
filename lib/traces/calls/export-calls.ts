import { stringify } from "csv-stringify/sync";
import type { Reaching } from "@/lib/identity/reach";
import { loggable } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";
import type { CallEntry } from "./call-entry";
import { type CallFilters, entryOf, readCalls, spanOf } from "./list-calls";

const BATCH_ROWS = 500;

const COLUMNS: (keyof CallEntry)[] = [
  "at",
  "tenantId",
  "userId",
  "tool",
  "version",
  "outcome",
  "stage",
  "httpStatus",
  "durationMs",
  "source",
  "agent",
  "kind",
  "startedAt",
  "callId",
  "approvalId",
  "runId",
  "requestId",
  "id",
];

const MONTH =
  "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)(uary|ruary|ch|il|y|ust|t|t?ember|ober)?";
const NUMBER_OR_DATE = new RegExp(`^(?=.*\\d)([\\d\\s.,:/%()e+\\p{Sc}-]|[ap]m|${MONTH})+$`, "iu");
const SHOWN_AS_IT_IS = /^(0|[1-9]\d{0,10})$/;

/**
 * A spreadsheet would make 7 of `007` and a date of `3-4`, quoted or not. These get the apostrophe
 * that formulas get. So does text that begins with one, so that taking one off always restores it.
 */
function asText(text: string): string {
  if (/^[=+\-@＝＋－＠\t\r]/.test(text) || SHOWN_AS_IT_IS.test(text)) return text;
  return /^['\s#]|^(true|false)$/i.test(text) || NUMBER_OR_DATE.test(text) ? `'${text}` : text;
}

function csvOf(entries: CallEntry[], isFirst: boolean): Buffer {
  const text = stringify(entries, {
    columns: COLUMNS,
    header: isFirst,
    // Without it, Excel reads UTF-8 as the local code page.
    bom: isFirst,
    record_delimiter: "windows",
    // Where `;` parts cells, one that is not quoted could start a formula in the middle of an id.
    quoted_string: true,
    escape_formulas: true,
    cast: { string: asText },
  });
  return Buffer.from(text);
}

/** Every row that the log had when it was asked, oldest first, read as fast as it is taken. */
export async function exportCalls(
  ctx: Platform & Reaching,
  filters: CallFilters,
): Promise<ReadableStream<Uint8Array>> {
  const span = await spanOf(ctx, filters);
  const batch = { ...filters, order: "oldest", limit: BATCH_ROWS } as const;
  let isFirst = true;
  return new ReadableStream({
    async pull(stream) {
      const rows = await readCalls(ctx, batch, span).catch((error: unknown) => {
        ctx.log.error(loggable(error), "an export failed");
        // This breaks the connection, so that no part of a file is taken for the whole.
        throw new Error("An export failed.");
      });
      stream.enqueue(csvOf(rows.map(entryOf), isFirst));
      isFirst = false;
      const last = rows[BATCH_ROWS - 1];
      if (last) span.after = last.position;
      else stream.close();
    },
  });
}
