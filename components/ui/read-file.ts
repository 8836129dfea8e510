import { whyNotText } from "@/lib/datasets/files/not-text";
import { decodeText } from "@/lib/platform/text";

/** The text of a file that someone chose. Rejects with a sentence for them. */
export async function readFileText(file: File): Promise<string> {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("This file could not be read.");
  });
  const text = decodeText(new Uint8Array(bytes));
  if (text === undefined || text.includes("\0")) {
    throw new Error("This file is not UTF-8 text. Save it as text, in UTF-8.");
  }
  return text;
}

/** The same, where the file may have come from a spreadsheet. */
export async function readSheetText(file: File): Promise<string> {
  // A file that cannot be read at all is for `readFileText` to report.
  const start = await file
    .slice(0, 4)
    .arrayBuffer()
    .catch(() => new ArrayBuffer(0));
  const notText = whyNotText(file.name, new Uint8Array(start));
  if (notText) throw new Error(notText);
  return readFileText(file);
}
