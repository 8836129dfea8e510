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
