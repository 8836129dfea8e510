import type { Listing } from "@/lib/sources/backend";
import { baseUrlsOf, convertSpec } from "./convert/convert-spec";
import type { ConversionOptions } from "./convert/options";
import { filesNamedByPart, openMainFile, type Part } from "./files/join-files";
import { openTally } from "./spec/limits";
import type { SpecFile } from "./spec/parse-file";
import { parseSpec } from "./spec/parse-spec";
import { NOT_FOLLOWED } from "./spec/references";

/** Stands for the place of an inline spec, which may still refer to itself by name. */
const NOWHERE = "inline:/";

interface ConversionJob extends SpecFile {
  /** The spec's other files, by URL. Without them, a spec that has some only says what it `needs`. */
  parts?: Map<string, Part>;
  options: ConversionOptions;
  /** Without it the spec is only checked, and the reading lists no tools. */
  convert: boolean;
}

/** A `scan` only finds the files that these refer to. */
export type SpecJob = ConversionJob | { scan: Part[] };

export type SpecReading = Listing & { baseUrls: string[]; needs: string[] };

/**
 * Tools cross threads in batches, so that the server can take them in between requests. A batch is
 * JSON, since a structured clone would round exact numbers.
 */
export type WorkerReply =
  { refusal: string } | { reading: Omit<SpecReading, "tools">; batches: Uint8Array[] };

export function runSpecJob(job: SpecJob): SpecReading {
  const nothing: SpecReading = { tools: [], skipped: [], baseUrls: [], needs: [] };
  const tally = openTally();
  if ("scan" in job) {
    const needs = new Set(job.scan.flatMap((part) => filesNamedByPart(part, tally)));
    return { ...nothing, needs: [...needs] };
  }
  const { url, parts, options, convert } = job;
  const spec = parseSpec(job, tally);
  const { needs, join } = openMainFile(spec.root, url ?? NOWHERE, tally);
  if (url !== undefined && needs.length > 0 && !parts) return { ...nothing, needs };
  join((file) => parts?.get(file) ?? { fault: NOT_FOLLOWED });
  const baseUrls = baseUrlsOf(spec, options);
  return { ...nothing, baseUrls, ...(convert && convertSpec(spec, options)) };
}

/** How much there is to read, in bytes or characters. */
export function sizeOfJob(job: SpecJob): number {
  const files = "scan" in job ? job.scan : [job, ...(job.parts?.values() ?? [])];
  return files.reduce((sum, file) => sum + ("content" in file ? file.content.length : 0), 0);
}
