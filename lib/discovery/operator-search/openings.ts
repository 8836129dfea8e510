import { parseDefinition, readDefinitions } from "@/lib/catalog/hydrate";
import type { VersionRecord } from "@/lib/catalog/mirror";
import type { Platform } from "@/lib/platform/platform";
import { cutText } from "@/lib/platform/text";
import { discoveryState } from "../state";

const LENGTH = 300;

function openingOf(description: string): string {
  return cutText(description, LENGTH)
    .replace(/[ \t\0]+/g, " ")
    .trim();
}

/** How each version's description begins. A definition can be large, so the result is kept. */
export async function readOpenings(
  ctx: Platform,
  versions: VersionRecord[],
): Promise<Map<VersionRecord, string | undefined>> {
  const cache = discoveryState(ctx).openings;
  const openings = new Map(versions.map((version) => [version, cache.get(version.digest)]));
  const unread = versions.filter((version) => openings.get(version) === undefined);
  for (const { version, text } of await readDefinitions(ctx, unread)) {
    const opening = openingOf(parseDefinition(text).description);
    cache.set(version.digest, opening);
    openings.set(version, opening);
  }
  return openings;
}
