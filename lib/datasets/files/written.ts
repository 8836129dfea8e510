import type { Path } from "@/lib/platform/reading/check";
import type { Mistake } from "@/lib/platform/reading/document";

/** A value as a file has it, not yet checked. */
export interface Written {
  value: unknown;
  lineOf(path: Path): number;
}

export interface WrittenDataset {
  cases: Written[];
  thresholds?: Written;
  mistakes: Mistake[];
}
