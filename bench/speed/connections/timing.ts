// Four sides take turns, one call at a time, each with as many users, spread over all of them. In
// "First after idle", a user who has been idle for over two minutes calls once in a new run: the
// node reads their connection from Postgres and, over MCP, opens their session with two requests. A
// pause precedes each of those calls, so their times do not compare with those of "Active", where
// some of the same users keep calling.
import { setTimeout as sleep } from "node:timers/promises";
import pMap from "p-map";
import type { RealNode } from "@/test/support/real-node";
import { against, elapsedMs, median, printHeading, printRow, target } from "../../measure";
import { startRun } from "../http";
import { checkedCall, ownerOf, PROTOCOLS, type Protocol } from "./sources";

type Call = () => Promise<void>;

/** A side's users have its place in their number, which `hasGrant` goes by. The second shows the noise. */
const SIDES = [
  { name: "Own credential, ms", isConnected: false },
  { name: "Own again, ms", isConnected: false },
  { name: "Pushed, ms", isConnected: true },
  { name: "OAuth, ms", isConnected: true },
];
const NAMES: Record<Protocol, string> = { http: "OpenAPI", mcp: "MCP" };
const MOST = 1.1;
/** Each side has one user of every so many, for a first call. Two in five of those stay active. */
const STRIDE = 20;
const ACTIVE_TURNS = 3000;
/** What a first call leaves running, such as a session that closes, must not fall on the next. */
const SETTLE_MS = 5;

/** For each side, a call by each of its users in a run of their own. No user is on two sides. */
function callsOf(node: RealNode, protocol: Protocol, firsts: number[]): Promise<Call[][]> {
  return pMap(
    SIDES,
    ({ isConnected }, side) =>
      pMap(
        firsts.map((first) => first + side),
        async (number) => {
          const run = await startRun(node, ownerOf(number));
          return checkedCall(node, { run, number }, protocol, isConnected);
        },
        { concurrency: 2 },
      ),
    { concurrency: SIDES.length },
  );
}

/** Unlike `mediansInTurns` it shuffles each turn, since a tenth is within what a place in it costs. */
async function medians(calls: Call[][], turns: number, pauseMs = 0): Promise<number[]> {
  const sides = calls.map((own) => ({ own, times: [] as number[], place: 0 }));
  for (let turn = 0; turn < turns; turn++) {
    for (const side of sides) side.place = Math.random();
    for (const { own, times } of sides.toSorted((a, b) => a.place - b.place)) {
      const call = own[turn % own.length];
      if (pauseMs > 0) await sleep(pauseMs);
      if (call) times.push(await elapsedMs(call));
    }
  }
  return sides.map(({ times }) => median(times.slice(Math.floor(turns / 5))));
}

function report(protocol: Protocol, state: string, [own = 0, ...others]: number[]): void {
  printRow(NAMES[protocol], state, own.toFixed(2), ...others.map((ms) => against(ms, own, 2)));
  const worst = Math.max(...others.slice(1));
  target(worst <= MOST * own, `${NAMES[protocol]}, ${state}: within ${MOST}× of its own`);
}

/** Every user must be connected and idle. */
export async function measureCalls(node: RealNode, users: number): Promise<void> {
  printHeading("Backend", "The user's call", ...SIDES.map(({ name }) => name));
  for (const [at, protocol] of PROTOCOLS.entries()) {
    // The users of one backend are still idle when the other's have called.
    const firsts = Array.from(
      { length: Math.floor(users / STRIDE) },
      (_, turn) => turn * STRIDE + at * SIDES.length,
    );
    const calls = await callsOf(node, protocol, firsts);
    report(protocol, "First after idle", await medians(calls, firsts.length, SETTLE_MS));
    const active = calls.map((own) => own.filter((_, turn) => turn % 5 < 2));
    report(protocol, "Active", await medians(active, ACTIVE_TURNS));
  }
}
