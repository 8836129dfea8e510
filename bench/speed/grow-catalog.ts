import { readFileSync, statSync } from "node:fs";
import { isFailure } from "@/lib/platform/errors";
import { sha256 } from "@/lib/platform/json";
import type { RealNode } from "@/test/support/real-node";
import { directorySpecs } from "../real-specs";

const METHODS = ["get", "post", "put", "patch", "delete"];
const OPERATIONS = { least: 40, most: 1000 };
const LARGEST_BYTES = 4_000_000;

type Spec = { paths?: Record<string, object> };

function* specsInOrder(): Generator<Spec> {
  const drawn = directorySpecs().map(({ name, file }) => ({ file, lot: sha256(name) }));
  for (const { file } of drawn.sort((a, b) => a.lot.localeCompare(b.lot))) {
    if (statSync(file).size <= LARGEST_BYTES) yield JSON.parse(readFileSync(file, "utf8"));
  }
}

/** The spec with only as many paths as give `wanted` operations, and how many they give. */
function cutTo(spec: Spec, wanted: number): [Spec, number] {
  let count = 0;
  const kept = Object.entries(spec.paths ?? {}).filter(([route, item]) => {
    if (!route.startsWith("/")) return false;
    const operations = METHODS.filter((method) => method in item).length;
    if (count + operations > wanted) return false;
    count += operations;
    return true;
  });
  return [{ ...spec, paths: Object.fromEntries(kept) }, count];
}

/** Some specs of the directory refer to other files, and are refused. */
function noneIfInvalid(error: Error): number {
  if (!isFailure(error, "invalid_source") && !error.message.includes("invalid_source")) throw error;
  return 0;
}

/** Makes a source of a spec, and resolves to the number of tools that it gave. */
export type Importer = (name: string, spec: Spec) => Promise<number>;

export function importerAt(node: RealNode): Importer {
  // Nothing is called, but these specs name real hosts.
  return async (name, spec) =>
    (await node.admin.addSource(name, { type: "openapi", spec, baseUrl: node.url })).added;
}

/**
 * Imports public APIs, in a fixed random order, until they have given that many tools. Once the
 * directory runs out it starts over, as further sources.
 */
export async function growCatalog(importSpec: Importer, size: number, atOnce = 1): Promise<void> {
  let specs = specsInOrder();
  let [sources, tools] = [0, 0];
  async function importUntilFull(): Promise<void> {
    while (tools < size) {
      const next = specs.next();
      if (next.done) specs = specsInOrder();
      const [spec, count] = cutTo(next.value ?? {}, Math.min(size - tools, OPERATIONS.most));
      if (count < Math.min(size - tools, OPERATIONS.least)) continue;
      if (++sources % 50 === 0) console.error(`Imported ${tools} of ${size} tools…`);
      tools += count;
      const added = await importSpec(`api${sources}`, spec).catch(noneIfInvalid);
      tools += added - count;
    }
  }
  await Promise.all(Array.from({ length: atOnce }, importUntilFull));
}
