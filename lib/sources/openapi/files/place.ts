import type { SpecFile } from "../spec/parse-file";
import type { Part } from "./join-files";

/** Where a spec is kept: its main file, and the way to its others. */
export interface SpecPlace<Found = Part | Promise<Part>> {
  main: SpecFile & { url: string };
  /** Throws if the spec is over a limit, or if the file may be there and could not be had. */
  partAt(url: string): Found;
}
