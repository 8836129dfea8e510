import pMap from "p-map";
import type { OpenApiSource } from "@/lib/sources/config";
import type { Send } from "./call/send";
import { conversionOptions } from "./convert/options";
import { openFolder } from "./files/from-folder";
import { openOrigin } from "./files/from-origin";
import type { Part } from "./files/join-files";
import type { SpecPlace } from "./files/place";
import { readSpec } from "./read-spec";
import { openTally } from "./spec/limits";
import { inlineSpecText, requireOneSpec } from "./spec/load-spec";
import type { SpecReading } from "./spec-job";

const FETCHES_AT_ONCE = 6;

/** Reads a source's spec from wherever it is, with all its files or not at all. */
export async function readSourceSpec(
  config: OpenApiSource,
  send: Send,
  convert: boolean,
  options = conversionOptions(config),
): Promise<SpecReading> {
  requireOneSpec(config);
  const task = { options, convert };
  const place = await placeOf(config, send);
  if (!place) return readSpec({ content: inlineSpecText(config), ...task });
  const alone = await readSpec({ ...place.main, ...task });
  if (alone.needs.length === 0) return alone;
  return readSpec({ ...place.main, ...task, parts: await gather(place, alone.needs) });
}

async function placeOf(config: OpenApiSource, send: Send): Promise<SpecPlace | undefined> {
  const { specUrl, specFile } = config;
  if (specUrl !== undefined) return openOrigin(new URL(specUrl), config, send, openTally());
  return specFile === undefined ? undefined : openFolder(specFile, openTally());
}

/** A round at a time, so that no thread waits for the network while other specs wait for it. */
async function gather({ main, partAt }: SpecPlace, first: string[]): Promise<Map<string, Part>> {
  const parts = new Map<string, Part>();
  for (let wanted = first; wanted.length > 0; ) {
    const scan = await pMap(wanted, (url) => partAt(url), { concurrency: FETCHES_AT_ONCE });
    for (const [index, url] of wanted.entries()) parts.set(url, scan[index] as Part);
    const { needs } = await readSpec({ scan });
    wanted = needs.filter((url) => url !== main.url && !parts.has(url));
  }
  return parts;
}
