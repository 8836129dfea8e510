import { Failure } from "@/lib/platform/errors";
import { isContainer, type Json, type JsonObject } from "@/lib/platform/json";

// Each limit is for a spec as a whole, in however many files.
const MAX_SPEC_MB = 100;
export const MAX_SPEC_BYTES = MAX_SPEC_MB * 1024 * 1024;
const MAX_FILES = 5000;
const MAX_VALUES = 5_000_000;
export const MAX_NESTING = 200;
/** YAML aliases may repeat parts of a file, until it is this many times its written size. */
const MAX_EXPANSION = 50;

/** A spec is over a limit, which refuses all of it. */
export class OverLimit extends Failure {
  constructor(message: string) {
    super("invalid_source", message);
  }
}

export function tooLarge(): OverLimit {
  return new OverLimit(`The spec is larger than the limit of ${MAX_SPEC_MB} MB.`);
}

export function nestedTooDeep(): OverLimit {
  return new OverLimit(`The spec is nested more than ${MAX_NESTING} levels deep.`);
}

/** Counts what one spec has used. Each method throws `OverLimit`. */
export interface Tally {
  /** With the size in bytes, which is 0 for a file that is missing. */
  addFile(size: number): void;
  /** Before parsing: a thread that runs out of memory inside JSON.parse takes the process with it. */
  addJson(text: string): void;
}

export function openTally(): Tally {
  let [files, bytes, values] = [0, 0, 0];
  return {
    addFile(size) {
      bytes += size;
      if (bytes > MAX_SPEC_BYTES) throw tooLarge();
      if (++files > MAX_FILES) throw new OverLimit(`The spec is in over ${MAX_FILES} files.`);
    },
    addJson(text) {
      for (const separators = /[,[{]/g; separators.test(text); ) {
        if (++values > MAX_VALUES) throw new OverLimit(`The spec holds over ${MAX_VALUES} values.`);
      }
    },
  };
}

/** Measures values parsed from `text`, and refuses absurd nesting and alias bombs. */
export function openMeter(text: string): (value: Json) => void {
  let size = 0;
  function measure(value: Json | undefined, depth: number): void {
    size += typeof value === "string" ? value.length + 1 : 1;
    if (size > text.length * MAX_EXPANSION) {
      throw new OverLimit(
        `The spec's YAML aliases expand it to over ${MAX_EXPANSION} times its size.`,
      );
    }
    if (!isContainer(value)) return;
    if (depth > MAX_NESTING) throw nestedTooDeep();
    for (const key in value) measure((value as JsonObject)[key], depth + 1);
  }
  return (value) => measure(value, 0);
}
