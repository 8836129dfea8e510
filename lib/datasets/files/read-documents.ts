import { messageOf } from "@/lib/platform/errors";
import { isJsonObject, parseJson } from "@/lib/platform/json";
import { type Path, unknownKey } from "@/lib/platform/reading/check";
import { checkValue } from "@/lib/platform/reading/check-value";
import { type Mistake, readYaml } from "@/lib/platform/reading/document";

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

const KEYS = ["cases", "thresholds"];

/** YAML or JSON: a list of cases, or `cases` and `thresholds`. */
export function readYamlDataset(file: string, text: string): WrittenDataset {
  const document = readYaml(file, text);
  if ("message" in document) return { cases: [], mistakes: [document] };
  const { value: top, lineOf } = document;
  const within = (base: Path, value: unknown): Written => ({
    value,
    lineOf: (path) => lineOf([...base, ...path]),
  });
  if (Array.isArray(top)) return { cases: top.map((one, at) => within([at], one)), mistakes: [] };
  if (!isJsonObject(top)) return { cases: [], mistakes: [] };
  const cases = Array.isArray(top.cases) ? top.cases : [];
  return {
    cases: cases.map((one, at) => within(["cases", at], one)),
    thresholds: top.thresholds == null ? undefined : within(["thresholds"], top.thresholds),
    mistakes: Object.keys(top)
      .filter((key) => !KEYS.includes(key))
      .map((key) => ({ file, line: lineOf([key]), message: unknownKey(key, KEYS) })),
  };
}

export function parseChecked(text: string): unknown {
  const value = parseJson(text);
  checkValue(value);
  return value;
}

export function readJsonLinesDataset(file: string, text: string): WrittenDataset {
  const dataset: WrittenDataset = { cases: [], mistakes: [] };
  for (const [at, row] of text.split(/\r\n?|\n/).entries()) {
    const line = at + 1;
    if (!row.trim()) continue;
    try {
      dataset.cases.push({ value: parseChecked(row.trim()), lineOf: () => line });
    } catch (error) {
      const message = `Each line must be one case in JSON. ${messageOf(error)}`;
      dataset.mistakes.push({ file, line, message });
    }
  }
  return dataset;
}
