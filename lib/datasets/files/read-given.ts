import { currentMirror } from "@/lib/catalog/mirror";
import { unknownNamesFinder } from "@/lib/gate/unknown-names";
import { Failure } from "@/lib/platform/errors";
import { formatMistake } from "@/lib/platform/reading/document";
import type { RequestContext } from "@/lib/platform/request";
import type { GivenCases } from "../dataset";
import { type DatasetFile, readDatasetFile } from "./read-dataset-file";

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
    details: { field: "file", mistakes: mistakes.map((one) => ({ ...one })) },
  });
}
