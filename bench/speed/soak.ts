// Agents start runs, search and call without a pause, while the catalog changes under them.
// Resident memory is the median of each fifth's samples. The live heap is what is left after a full
// collection, forced once at the end of each fifth. The last fifth is compared with the second.
// Caches keep what was used in the last two minutes, so a soak of under ten minutes is still
// warming up in its second fifth.
import { setTimeout as sleep } from "node:timers/promises";
import type { RealNode } from "@/test/support/real-node";
import { against, median, printHeading, printRow, residentMb, target } from "../measure";
import { growCatalog, importerAt } from "./grow-catalog";
import { callOf, search, send, startRun } from "./http";
import { liveHeapMb, REPORTING_HEAP } from "./live-heap";
import { freshQuery } from "./queries";
import { withBackends } from "./with-backends";

const AGENTS = 8;
const TOOLS = 1000;
const SAMPLE_MS = 2000;
const CHANGE_MS = 5000;
const CHANGING = { sources: 10, tools: 20 };
const FIFTHS = [0, 1, 2, 3, 4];

/** Five requests by a user never seen before, with a query and a key never seen before. */
async function oneRun(node: RealNode, turn: number): Promise<void> {
  const run = await startRun(node, { userId: `user-${turn}`, tenantId: `tenant-${turn % 100}` });
  await search(node, run, freshQuery(turn));
  await send(callOf(node, run, "http.instant"));
  await send(callOf(node, run, "mcp.instant"));
  await send(callOf(node, run, "http.write", { idempotencyKey: `key-${turn}` }));
}

/** Gives each tool of one source a new version, and the source a new rule that everyone passes. */
async function changeCatalog(node: RealNode, turn: number): Promise<void> {
  // A new required argument revokes the old versions; new wording alone leaves them deprecated.
  const name = `since${Math.floor(turn / CHANGING.sources / 3)}`;
  const parameters = [{ name, in: "query", required: true, schema: { type: "string" } }];
  const paths = Array.from({ length: CHANGING.tools }, (_, at) => {
    const get = { operationId: `report${at}`, summary: freshQuery(turn + at), parameters };
    return [`/reports/${at}`, { get }];
  });
  const info = { title: "Reports", version: "1" };
  await node.admin.addSource(`changing${turn % CHANGING.sources}`, {
    type: "openapi",
    spec: { openapi: "3.1.0", info, paths: Object.fromEntries(paths) },
    baseUrl: node.url,
    access: { when: `principal.tenantId != "former-${turn}"` },
  });
}

async function soak(node: RealNode, minutes: number): Promise<void> {
  await growCatalog(importerAt(node), TOOLS);
  let [runs, changes] = [0, 0];
  while (changes < CHANGING.sources) await changeCatalog(node, changes++);
  const resident: number[] = [];
  const heap: number[] = [];
  for (const _ of FIFTHS) {
    const end = Date.now() + (minutes * 60_000) / FIFTHS.length;
    const untilEnd = async (step: () => Promise<unknown>): Promise<void> => {
      while (Date.now() < end) await step();
    };
    const samples: number[] = [];
    await Promise.all([
      untilEnd(async () => sleep(SAMPLE_MS, samples.push(await residentMb(node.pid)))),
      untilEnd(() => Promise.all([changeCatalog(node, changes++), sleep(CHANGE_MS)])),
      ...Array.from({ length: AGENTS }, () => untilEnd(() => oneRun(node, runs++))),
    ]);
    resident.push(median(samples));
    heap.push(await liveHeapMb(node));
  }

  console.log(`${runs * 5} requests and ${changes * CHANGING.tools} new versions; none failed.\n`);
  printHeading("MB", ...FIFTHS.map((at) => `Fifth ${at + 1}`));
  for (const [name, fifths, most] of [
    ["Live heap", heap, 1.05],
    ["Resident", resident, 1.1],
  ] as const) {
    // The first fifth is left for warming up.
    const [, baseline = 0, , , last = 0] = fifths;
    printRow(name, ...fifths.map((mb) => against(mb, baseline, 0)));
    target(last <= most * baseline, `${name} ends within ${most}× its second fifth`);
  }
}

export function benchSoak(minutes: number): Promise<void> {
  return withBackends((node) => soak(node, minutes), {
    TOOLCRIB_EMBEDDING_MODEL: undefined,
    ...REPORTING_HEAP,
  });
}
