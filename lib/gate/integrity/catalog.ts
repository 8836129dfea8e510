import { digestOf } from "@/lib/catalog/digest";
import { parseDefinition, readDefinitions } from "@/lib/catalog/hydrate";
import type { Mirror, VersionRecord } from "@/lib/catalog/mirror";
import type { Platform } from "@/lib/platform/platform";

const BATCH = 200;

function hasDigest(version: VersionRecord, text: string): boolean {
  try {
    return digestOf(version.tool.id, parseDefinition(text)) === version.digest;
  } catch {
    return false;
  }
}

/** Reads Postgres itself: a definition cached before it was damaged would still pass. */
export async function checkDigests(ctx: Platform, versions: VersionRecord[]): Promise<string[]> {
  const sound = new Set<VersionRecord>();
  for (let at = 0; at < versions.length; at += BATCH) {
    for (const { version, text } of await readDefinitions(ctx, versions.slice(at, at + BATCH))) {
      if (hasDigest(version, text)) sound.add(version);
    }
  }
  return versions
    .filter((version) => !sound.has(version))
    .map(({ tool, number }) => `Version ${number} of ${tool.id} does not match its digest.`);
}

/** A replacement that waits for review is valid: that is what a sync under review leaves. */
export function checkDeprecations(mirror: Mirror, versions: VersionRecord[]): string[] {
  const canReplace = (id: string): boolean =>
    mirror.tools.get(id)?.versions.some(({ status }) => ["active", "pending"].includes(status)) ??
    false;
  return versions.flatMap(({ tool, number, status, replacement }) =>
    status === "deprecated" && replacement && !canReplace(replacement)
      ? `Version ${number} of ${tool.id} is replaced by ${replacement}, which has no active version.`
      : [],
  );
}
