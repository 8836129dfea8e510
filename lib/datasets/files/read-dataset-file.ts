import path from "node:path";
import type { z } from "zod";
import { currentMirror } from "@/lib/catalog/mirror";
import { caseSchema, type EvalCase, MAX_CASES } from "@/lib/gate/case";
import { type Thresholds, thresholdsSchema } from "@/lib/gate/thresholds";
import { unknownNamesFinder } from "@/lib/gate/unknown-names";
import { Failure } from "@/lib/platform/errors";
import { isJsonObject } from "@/lib/platform/json";
import { check, type Problem } from "@/lib/platform/reading/check";
import { findGarbled, formatMistake, type Mistake } from "@/lib/platform/reading/document";
import type { RequestContext } from "@/lib/platform/request";
import { type GivenCases, TOO_MANY_CASES } from "../dataset";
import { whyNotText } from "./not-text";
import { readCsvDataset } from "./read-csv";
import type { Written, WrittenDataset } from "./read-documents";
import { readJsonLinesDataset, readYamlDataset } from "./read-documents";

export interface DatasetFile {
  cases: EvalCase[];
  thresholds?: Thresholds;
  mistakes: Mistake[];
}

const READERS = new Map([
  ...[".yaml", ".yml", ".json"].map((ending) => [ending, readYamlDataset] as const),
  ...[".jsonl", ".ndjson"].map((ending) => [ending, readJsonLinesDataset] as const),
  ...[".csv", ".tsv", ".txt"].map((ending) => [ending, readCsvDataset] as const),
]);

function readWritten(file: string, text: string): WrittenDataset {
  const refused = (message: string, line = 1): WrittenDataset => ({
    cases: [],
    mistakes: [{ file, line, message }],
  });
  const read = READERS.get(path.extname(file).toLowerCase());
  if (!read) {
    const endings = [...READERS.keys()].join(", ");
    return refused(`Save it as one of: ${endings}. ${whyNotText(file) ?? ""}`.trim());
  }
  const garbled = findGarbled(file, text);
  if (garbled) return refused(garbled.message, garbled.line);
  const written = read(file, text.replace(/^\uFEFF/, ""));
  const excess = written.cases[MAX_CASES];
  if (excess) return refused(`There ${TOO_MANY_CASES}.`, excess.lineOf([]));
  const empty = written.cases.length + written.mistakes.length === 0;
  return empty ? refused("The file has no list of cases.") : written;
}

/** Reads every case that it can, and names each mistake by its line. */
export function readDatasetFile(
  file: string,
  text: string,
  unknownNames: (one: EvalCase) => Problem[],
): DatasetFile {
  const written = readWritten(file, text);
  const { mistakes } = written;
  function report({ lineOf }: Written, problems: Problem[]): void {
    for (const { path, message } of problems) mistakes.push({ file, line: lineOf(path), message });
  }
  function checked<Schema extends z.ZodType>(schema: Schema, one: Written): z.output<Schema>[] {
    const { data, problems } = isJsonObject(one.value)
      ? check(schema, one.value, [])
      : { problems: [{ path: [], message: "This must be a set of keys and their values." }] };
    report(one, problems);
    return data ? [data] : [];
  }
  const cases = written.cases.flatMap((row) => {
    const read = checked(caseSchema, row);
    report(row, read.flatMap(unknownNames));
    return read;
  });
  const [thresholds] = written.thresholds ? checked(thresholdsSchema, written.thresholds) : [];
  return { cases, thresholds, mistakes: mistakes.sort((a, b) => a.line - b.line) };
}

const REPORTED = 20;

/** The cases of a request. A file with a mistake is refused whole, with a line for each. */
export async function readGiven(
  ctx: RequestContext,
  { cases = [], file }: GivenCases,
): Promise<Omit<DatasetFile, "mistakes">> {
  if (!file) return { cases };
  const unknownNames = unknownNamesFinder(await currentMirror(ctx));
  const { mistakes: all, ...dataset } = readDatasetFile(file.name, file.text, unknownNames);
  if (all.length === 0) return dataset;
  // Cases that share a YAML anchor share its mistakes.
  const distinct = [...new Map(all.map((one) => [formatMistake(one), one])).values()];
  const mistakes = distinct.slice(0, REPORTED);
  const more = distinct.length > REPORTED ? [`And ${distinct.length - REPORTED} more.`] : [];
  throw new Failure("invalid_request", [...mistakes.map(formatMistake), ...more].join("\n"), {
    details: {
      field: "file",
      mistakes: mistakes.map((one) => ({ ...one })),
      total: distinct.length,
    },
  });
}
