import pMap from "p-map";
import type { Mirror } from "@/lib/catalog/mirror";
import { isFailure } from "@/lib/platform/errors";
import type { Platform } from "@/lib/platform/platform";

/**
 * How a source's live listing differs from the last one that was synced, by tool id. It is handed
 * in, because nothing here may reach a backend's credentials.
 */
export type CompareListing = (
  ctx: Platform,
  source: string,
) => Promise<{ added: string[]; changed: string[]; removed: string[] }>;

export interface SourceCheck {
  source: string;
  problems: string[];
  /** Why it could not be listed. */
  unreachable?: string;
}

const SOURCES_AT_ONCE = 8;

async function checkSource(
  ctx: Platform,
  source: string,
  compare: CompareListing,
): Promise<SourceCheck> {
  try {
    const { added, changed, removed } = await compare(ctx, source);
    const problems = [
      ...changed.map((id) => `${id} has changed at its source.`),
      ...removed.map((id) => `${id} is gone from its source.`),
      ...added.map((id) => `${id} is new at its source.`),
    ];
    return { source, problems };
  } catch (error) {
    if (!isFailure(error)) throw error;
    const message = `${source} could not be listed. ${error.message}`;
    return error.code === "backend_unavailable"
      ? { source, problems: [], unreachable: message }
      : { source, problems: [message] };
  }
}

/** Lists every source and syncs none: a gate that mended the catalog would hide what it found. */
export function checkSources(
  ctx: Platform,
  mirror: Mirror,
  compare: CompareListing,
): Promise<SourceCheck[]> {
  const sources = [...mirror.sources.values()].filter(({ deleted }) => !deleted);
  return pMap(
    sources.sort((a, b) => a.name.localeCompare(b.name)),
    ({ name, down }) =>
      down
        ? { source: name, problems: [], unreachable: `${name} is down.` }
        : checkSource(ctx, name, compare),
    { concurrency: SOURCES_AT_ONCE },
  );
}
