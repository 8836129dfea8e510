import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { messageOf } from "@/lib/platform/errors";
import { CommandError, EXIT } from "./exit";

function onDisk<T>(doing: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw new CommandError(`Cannot ${doing}: ${messageOf(error)}.`, EXIT.usage);
  }
}

/** A file's text, or standard input's for `-`. `whyNot` can refuse a file by its bytes. */
export async function readText(
  name: string,
  whyNot?: (name: string, bytes: Uint8Array) => string | undefined,
): Promise<string> {
  const { decodeFile, formatMistake } = await import("@/lib/platform/reading/document");
  const bytes = onDisk(`read ${name}`, () => readFileSync(name === "-" ? 0 : name));
  const refusal = whyNot?.(name, bytes);
  if (refusal) throw new CommandError(`${name}: ${refusal}`, EXIT.usage);
  const text = decodeFile(name, bytes);
  if (typeof text !== "string") throw new CommandError(formatMistake(text), EXIT.usage);
  return text;
}

export function writeText(file: string, text: string): void {
  onDisk(`write ${file}`, () => {
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileSync(file, text);
  });
}
