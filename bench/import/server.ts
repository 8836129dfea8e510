// The five big specs go into one real node, with embeddings off, while another source is searched.
// Then all five are synced again, which must change nothing.
import { readFile } from "node:fs/promises";
import { setTimeout as sleep } from "node:timers/promises";
import type { SyncReport } from "@/lib/sources/sync-report";
import { type RealNode, startRealNode } from "@/test/support/real-node";
import { against, median, printHeading, printRow, residentMb } from "../measure";
import { bigSpecs } from "../real-specs";
import { type Run, search, startRun } from "../speed/http";

const MAX_MEMORY_MB = 2048;
const SEARCH_PAUSE_MS = 25;
const MEMORY_PAUSE_MS = 100;
const IDLE_MS = 3000;
const SEARCHED_SPEC = "node_modules/@readme/oas-examples/3.0/json/petstore.json";

type Watch = { searches: number[]; failed: number; peakMb: number };

async function importSpec(node: RealNode, name: string, file: string): Promise<SyncReport> {
  // Nothing is called, but these specs name real hosts.
  const baseUrl = node.url;
  return node.admin.addSource(name, {
    type: "openapi",
    spec: await readFile(file, "utf8"),
    baseUrl,
  });
}

/** Does `work` while searching, one search after another, and sampling the node's memory. */
async function watching<T>(
  node: RealNode,
  run: Run,
  work: () => Promise<T>,
): Promise<Watch & { result: T; seconds: number }> {
  const watch: Watch = { searches: [], failed: 0, peakMb: 0 };
  let working = true;
  async function repeat(pauseMs: number, step: () => Promise<void>): Promise<void> {
    for (; working; await sleep(pauseMs)) await step();
  }
  const watchers = [
    repeat(SEARCH_PAUSE_MS, async () => {
      const start = performance.now();
      const found = await search(node, run, "find pets by status").catch(() => undefined);
      watch.searches.push(performance.now() - start);
      if (!found?.tools.length) watch.failed++;
    }),
    repeat(MEMORY_PAUSE_MS, async () => {
      watch.peakMb = Math.max(watch.peakMb, await residentMb(node.pid));
    }),
  ];
  const start = performance.now();
  const timed = work()
    .then((result) => ({ result, seconds: (performance.now() - start) / 1000 }))
    .finally(() => {
      working = false;
    });
  const [outcome] = await Promise.all([timed, ...watchers]);
  watch.searches.sort((a, b) => a - b);
  return { ...watch, ...outcome };
}

/** Imports the big specs into a real node that is being searched. Returns what falls short. */
export async function benchServer(): Promise<string[]> {
  const specs = bigSpecs();
  const node = await startRealNode({ TOOLCRIB_EMBEDDING_MODEL: "off" });
  try {
    await importSpec(node, "pets", SEARCHED_SPEC);
    const run = await startRun(node);
    const idle = await watching(node, run, () => sleep(IDLE_MS));
    const shortfalls: string[] = [];

    function report(step: string, tools: number, watch: Watch & { seconds: number }): void {
      const { seconds, searches, failed, peakMb } = watch;
      printRow(
        step,
        tools,
        seconds.toFixed(1),
        searches.length - failed,
        against(median(searches), median(idle.searches)),
        searches.at(-1)?.toFixed(0),
        peakMb.toFixed(0),
      );
      if (failed > 0) shortfalls.push(`${failed} searches failed during ${step}`);
      if (peakMb > MAX_MEMORY_MB) shortfalls.push(`${step} took over ${MAX_MEMORY_MB} MB`);
    }

    printHeading(
      "Step",
      "Tools added",
      "Seconds",
      "Searches answered",
      "Median search, ms",
      "Slowest, ms",
      "Peak memory, MB",
    );
    report("idle", 0, idle);
    for (const { name, file } of specs) {
      const watch = await watching(node, run, () => importSpec(node, name, file));
      const { total } = await node.admin.ok("GET", `tools?source=${name}&limit=1`);
      report(name, total, watch);
      const { length } = watch.result.skipped;
      if (length > total / 99) shortfalls.push(`${name} had ${length} operations skipped`);
    }
    const again = await watching(node, run, async () => {
      let changes = 0;
      for (const { name } of specs) {
        const { added, changed, removed } = await node.admin.sync(name);
        changes += added + changed + removed;
      }
      return changes;
    });
    report("all five again", again.result, again);
    if (again.result > 0) shortfalls.push("syncing unchanged specs changed the catalog");
    return shortfalls;
  } finally {
    await node.remove();
  }
}
