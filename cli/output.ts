import { Help, Option } from "commander";
import { stringifyJson } from "@/lib/platform/json";
import { cutText } from "@/lib/platform/text";

export interface OutputOptions {
  json?: boolean;
}

export function jsonOption(): Option {
  return new Option("--json", "print the result as JSON");
}

/** Control characters but for line feed and tab, and those that reorder text. */
const STEERING = /[^\P{Cc}\n\t]|\p{Bidi_Control}/gu;

/** Spells out what would steer a terminal. The spelling is JSON's, so JSON keeps its value. */
export function inert(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(STEERING, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}

/** Prints a command's result, which is all that goes to stdout. */
export function print<T>(options: OutputOptions, result: T, asText: (result: T) => string): void {
  console.log(inert(options.json ? stringifyJson(result, 2) : asText(result)));
}

/** Tells the person waiting what is going on, without disturbing what a script reads. */
export function say(line: string): void {
  console.error(inert(line));
}

const QUIET_MS = 1000;
const HEARTBEAT_MS = 10_000;

/** Says what it is waiting for once `work` proves slow, and then now and again how long it has been. */
export async function withProgress<T>(doing: string, work: Promise<T>): Promise<T> {
  const began = Date.now();
  const timers = [
    setTimeout(() => say(`${doing}…`), QUIET_MS),
    setInterval(() => say(`${doing}… ${Math.round((Date.now() - began) / 1000)} s`), HEARTBEAT_MS),
  ];
  try {
    return await work;
  } finally {
    timers.forEach(clearTimeout);
  }
}

/** Text on one line of at most `width` characters. */
export function oneLine(text: string, width = Infinity): string {
  const line = text.replace(/\s+/g, " ").trim();
  return line.length > width ? `${cutText(line, width - 1)}…` : line;
}

/** "1 source", "2 sources". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Paragraphs for a command's `--help`, after its options. */
export function notes(...paragraphs: string[]): string {
  return paragraphs.map((text) => `\n${new Help().boxWrap(text, 80)}`).join("\n");
}

/** The end of a command's `--help`. */
export function examples(...lines: string[]): string {
  return `\nExamples:\n${lines.map((line) => `  ${line}`).join("\n")}`;
}

/** Lines up rows of cells in columns. */
export function table(cells: string[][]): string {
  const rows = cells.map((row) => row.map((cell) => inert(cell).replace(/[\n\t]/g, " ")));
  const widths: number[] = [];
  for (const row of rows) {
    for (const [column, cell] of row.entries()) {
      widths[column] = Math.max(widths[column] ?? 0, cell.length);
    }
  }
  const line = (row: string[]): string =>
    row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ");
  return rows.map((row) => line(row).trimEnd()).join("\n");
}
