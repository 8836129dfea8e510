import { decodeText } from "@/lib/platform/text";

/** The text of a file that someone chose. Rejects with a sentence for them. */
export async function readFileText(file: File): Promise<string> {
  const bytes = await file.arrayBuffer().catch(() => {
    throw new Error("This file could not be read.");
  });
  const text = decodeText(new Uint8Array(bytes));
  if (text === undefined) throw new Error("This file is not UTF-8. Save it as UTF-8.");
  return text;
}
