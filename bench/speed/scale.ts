// One node for each size imports public APIs in a fixed order, with the default embedding model,
// and is restarted. The nodes then take turns over HTTP, with queries that no cache has seen.
// "First search" runs from the start of the process until it has loaded the model and answered a
// search of all the tools, which must find the same twenty as before the restart. Most of that time
// goes into building the index of words. The memory includes the language detector.
// With --quick-import most tools borrow another's vector, so the timings and the memory stand, but
// the answers are worse and the sync is not timed.
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { newDataDir, type RealNode, startRealNode } from "@/test/support/real-node";
import {
  against,
  elapsedMs,
  mediansInTurns,
  printHeading,
  printRow,
  residentMb,
  target,
} from "../measure";
import { growCatalog, importerAt } from "./grow-catalog";
import { exchange, search, send, startRun } from "./http";
import { freshQuery } from "./queries";
import { importQuickly } from "./quick-import";

const TURNS = 750;
const FIRST_SEARCH_MS = 10_000;
/** At most this many times the search at the first size, and this much memory. */
const TARGETS = new Map([
  [10_000, { search: 1.5, mb: 700 }],
  [100_000, { search: 4, mb: 2048 }],
]);

interface Sized {
  size: number;
  node: RealNode;
  syncMs: number;
  startMs: number;
  searchableMs: number;
}

async function untilHealth(node: RealNode, field: string, ...values: string[]): Promise<void> {
  for (;;) {
    const health = await node.admin.ok("GET", "/api/health");
    if (values.includes(health[field])) return;
    if (health.ranker !== "hybrid" && health.status !== "ok") {
      throw new Error("The embedding model did not load.");
    }
    await sleep(50);
  }
}

/** A new run's search among all the tools, by words and by meaning. */
async function fullAnswer(node: RealNode): Promise<{ tools: object[] }> {
  const [run] = await Promise.all([startRun(node), untilHealth(node, "ranker", "hybrid")]);
  const request = { query: "list the members of a project", limit: 20 };
  return send(exchange(node, `runs/${run.id}/search`, request, run.token));
}

/** Imports the tools with the default embedding model, then restarts the node on them. */
async function nodeWith(size: number, isQuick: boolean): Promise<Sized> {
  const env = {
    TOOLCRIB_DATA_DIR: newDataDir(),
    TOOLCRIB_EMBEDDING_MODEL: undefined,
    // The package comes built, and does not look for changed sources as a checkout does.
    TOOLCRIB_SKIP_BUILD: "1",
  };
  if (isQuick) await importQuickly(env.TOOLCRIB_DATA_DIR, size);
  const first = await startRealNode(env);
  let syncMs = 0;
  let before: object;
  try {
    if (!isQuick) syncMs = await elapsedMs(() => growCatalog(importerAt(first), size));
    await untilHealth(first, "toolIndex", "ready", "absent");
    before = await fullAnswer(first);
  } finally {
    await first.stop();
  }
  const began = performance.now();
  const node = await startRealNode(env);
  const startMs = performance.now() - began;
  const after = await fullAnswer(node);
  const searchableMs = performance.now() - began;
  const isSame = after.tools.length > 0 && isDeepStrictEqual(after, before);
  target(isSame, `the first search at ${size} finds what it found before the restart`);
  target(searchableMs <= FIRST_SEARCH_MS, `the first search at ${size} within 10 s`);
  return { size, node, syncMs, startMs, searchableMs };
}

/** One node for each size, asked the same requests in turns. */
export async function benchScale(sizes: number[], isQuick: boolean): Promise<void> {
  const all: Sized[] = [];
  try {
    for (const size of sizes) all.push(await nodeWith(size, isQuick));
    const runs = await Promise.all(
      all.map(async ({ node }) => ({ node, run: await startRun(node) })),
    );
    const searches = await mediansInTurns(
      TURNS,
      runs.map(
        ({ node, run }) =>
          (turn) =>
            search(node, run, freshQuery(turn)),
      ),
    );
    const starts = await mediansInTurns(
      TURNS,
      all.map(
        ({ node }) =>
          (turn) =>
            startRun(node, { userId: `user-${turn}`, tenantId: "a" }),
      ),
    );

    printHeading(
      ...["Tools", "Search, ms", "Run start, ms", "Sync, ms a tool"],
      ...["Start-up, s", "First search, s", "Memory, MB"],
    );
    const [first, firstSearch = 0, firstStart = 0] = [all[0], searches[0], starts[0]];
    for (const [index, one] of all.entries()) {
      const base = first ?? one;
      const [searchMs = 0, startMs = 0] = [searches[index], starts[index]];
      const mb = await residentMb(one.node.pid);
      printRow(
        one.size,
        against(searchMs, firstSearch),
        against(startMs, firstStart),
        isQuick ? "n/a" : against(one.syncMs / one.size, base.syncMs / base.size),
        against(one.startMs / 1000, base.startMs / 1000),
        against(one.searchableMs / 1000, base.searchableMs / 1000),
        mb.toFixed(0),
      );
      const most = TARGETS.get(one.size);
      if (!most) continue;
      target(searchMs <= most.search * firstSearch, `search at ${one.size} within ${most.search}×`);
      target(startMs <= 1.2 * firstStart, `run start at ${one.size} within 1.2×`);
      target(mb < most.mb, `under ${most.mb} MB at ${one.size}`);
    }
  } finally {
    for (const { node } of all) await node.remove();
  }
}
