// The node's heap after a full collection, with connections that are stored, just used and idle
// again. The baseline is taken once some users have warmed the node up, been deleted and gone idle.
// Sessions are counted at the MCP server.
import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import { IDLE_MS } from "@/lib/platform/cache";
import { MAX_SESSIONS } from "@/lib/sources/mcp/channel-pool";
import type { RealNode } from "@/test/support/real-node";
import { against, printHeading, printRow, target } from "../../measure";
import { send, startRun } from "../http";
import { liveHeapMb } from "../live-heap";
import { checkedCall, ownerOf, PROTOCOLS, type Urls } from "./sources";
import { storeConnections } from "./store";

interface Sessions {
  open: number;
  most: number;
}

/** A node lets go of things every 20 seconds. */
const SWEPT_MS = 25_000;
const AT_ONCE = 8;
const WARMING = { users: 100, rounds: 10 };
const MOST_GROWTH = 1.05;

/** Each user starts a run and calls both backends. */
async function callAsEach(node: RealNode, users: number): Promise<void> {
  async function callAs(number: number): Promise<void> {
    const run = await startRun(node, ownerOf(number));
    for (const protocol of PROTOCOLS) await checkedCall(node, { run, number }, protocol, true)();
  }
  await pMap(Array(users).keys(), callAs, { concurrency: AT_ONCE });
}

/** It leaves every user connected and idle. */
export async function measureMemory(node: RealNode, urls: Urls, users: number): Promise<void> {
  const sessions = (): Promise<Sessions> => send({ method: "GET", url: `${urls.http}/sessions` });

  // Code that is loaded and compiled at its first use would count as growth.
  await storeConnections(node, WARMING.users);
  for (let round = 0; round < WARMING.rounds; round++) await callAsEach(node, WARMING.users);
  await storeConnections(node, 0);
  await sleep(IDLE_MS + SWEPT_MS);
  const baseline = await liveHeapMb(node);

  async function report(state: string, areIdle: boolean): Promise<void> {
    const heap = await liveHeapMb(node);
    const { open } = await sessions();
    printRow(state, against(heap, baseline), open);
    target(open <= (areIdle ? 0 : MAX_SESSIONS), `${state}: the sessions are within their bound`);
    if (areIdle) target(heap <= MOST_GROWTH * baseline, `${state}: heap within ${MOST_GROWTH}×`);
  }

  printHeading("Connections", "Live heap, MB", "MCP sessions");
  printRow("None", baseline.toFixed(1), (await sessions()).open);
  await storeConnections(node, users);
  await sleep(SWEPT_MS);
  await report("Stored, never used", true);
  await callAsEach(node, users);
  // The sessions that have just left the pool are still closing.
  await sleep(1000);
  await report("All just used", false);
  await sleep(IDLE_MS + SWEPT_MS);
  await report("All used, then idle", true);
  console.log(`\nThe most sessions open at once were ${(await sessions()).most}.\n`);
}
