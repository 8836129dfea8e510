// One tenant's searches and calls, on an idle node and while another tenant makes a noise.
// It searches and reads in turns, with random pauses and queries that no cache has seen. The noise
// comes from a process of its own. A search that was ranked without the model counts as a failure.
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { sourceOf } from "@/test/support/catalog-spec";
import type { RealNode } from "@/test/support/real-node";
import { against, elapsedMs, median, printHeading, printRow, quantile, target } from "../measure";
import { callOf, type Run, search, searchesByWords, send, startRun } from "./http";
import type { Answers, Noise } from "./noise-process";
import { freshQuery, requestsFor } from "./queries";
import { type Backends, withBackends } from "./with-backends";

export const NOISY = { tenantId: "noisy", userId: "noisy" };

const SECONDS = { warmUp: 2, idle: 3, loaded: 8 };
/** Without a pause, most of the quiet tenant's requests would slip into the gaps of the noise. */
const LONGEST_PAUSE_MS = 40;

interface Quiet {
  node: RealNode;
  run: Run;
  tool: string;
}

interface Measured {
  searches: number[];
  calls: number[];
  failed: number;
}

type MeasureUnder = (noises: Record<string, Noise>) => Promise<void>;

async function measure({ node, run, tool }: Quiet, seconds: number): Promise<Measured> {
  const [searches, calls]: [number[], number[]] = [[], []];
  let failed = 0;
  async function timed(times: number[], work: () => Promise<unknown>): Promise<void> {
    await sleep(Math.random() * LONGEST_PAUSE_MS);
    times.push(await elapsedMs(() => work().catch(() => failed++)));
  }
  for (const end = Date.now() + seconds * 1000; Date.now() < end; ) {
    await timed(searches, () => search(node, run, freshQuery(searches.length)));
    await timed(calls, () => send(callOf(node, run, tool)));
  }
  return { searches, calls, failed };
}

async function measureLoaded(quiet: Quiet, noise: Noise): Promise<[Measured, Answers]> {
  const child = fork(new URL("./noise-process.ts", import.meta.url));
  try {
    await once(child, "message");
    child.send(noise);
    const early = await measure(quiet, SECONDS.warmUp);
    const loaded = await measure(quiet, SECONDS.loaded);
    child.send("stop");
    const [answers] = await once(child, "message");
    return [{ ...loaded, failed: early.failed + loaded.failed }, answers];
  } finally {
    child.disconnect();
  }
}

async function compare(quiet: Quiet, name: string, noise: Noise): Promise<void> {
  const idle = await measure(quiet, SECONDS.idle);
  const [loaded, answers] = await measureLoaded(quiet, noise);
  // A search that gave up on the model would be quick for the wrong reason.
  const failed = idle.failed + loaded.failed + (await searchesByWords(quiet.node, quiet.run));
  const cells = (["searches", "calls"] as const).flatMap((kind) => {
    const [before, during] = [median(idle[kind]), median(loaded[kind])];
    target(during <= 3 * before, `${name}: ${kind} within 3× of idle`);
    return [before.toFixed(1), against(during, before)];
  });
  // A median does not show a stall that only one request in ten runs into.
  const tail = against(quantile(loaded.calls, 0.95), quantile(idle.calls, 0.95));
  const slowest = Math.round(Math.max(...loaded.searches, ...loaded.calls));
  const got = Object.entries(answers).map(([outcome, count]) => `${count} × ${outcome}`);
  printRow(name, ...cells, tail, slowest, failed, got.join(", "));
  target(failed === 0, `${name}: no failure`);
}

/** A node with the default embedding model and a catalog to search. The quiet tenant calls `tool`. */
export function withQuietTenant(
  tool: string,
  work: (node: RealNode, backends: Backends, measureUnder: MeasureUnder) => Promise<void>,
): Promise<void> {
  async function bench(node: RealNode, backends: Backends): Promise<void> {
    const catalog = ["github", "jira", "stripe"].flatMap(requestsFor);
    const operations = catalog.map((summary, at) => [`operation${at}`, `GET ${summary}`]);
    const source = sourceOf(Object.fromEntries(operations), { baseUrl: backends.http });
    await node.admin.addSource("catalog", source);
    const quiet = async (): Promise<Quiet> => ({ node, run: await startRun(node), tool });

    await work(node, backends, async (noises) => {
      await measure(await quiet(), SECONDS.loaded);
      printHeading(
        ...["The other tenant sends", "Search idle, ms", "Search, ms", "Call idle, ms", "Call, ms"],
        ...["Call p95, ms", "Slowest, ms", "Failed", "The other tenant got"],
      );
      for (const [name, noise] of Object.entries(noises)) await compare(await quiet(), name, noise);
    });
  }
  return withBackends(bench, { TOOLCRIB_EMBEDDING_MODEL: undefined });
}
