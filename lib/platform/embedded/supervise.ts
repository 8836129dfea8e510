import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { type Child, reaperOf } from "./child";
import { keep, readKept } from "./data-folder";
import { isRunning, markOf, pidOf } from "./process-mark";

export type Say = (line: string) => void;

export interface ServerPlan {
  name: "postgres" | "meilisearch";
  dataDir: string;
  say: Say;
  /** `failures` counts the launches in a row that never became ready. */
  launch(port: number, failures: number): Child;
  /** Must prove that the server on the port is ours. */
  isReady(port: number): Promise<boolean>;
}

export interface Supervised {
  port: number;
  stop(): Promise<void>;
}

const POLL_MS = 25;
const FIRST_START_ATTEMPTS = 4;
const LONGEST_PAUSE_MS = 10_000;

export async function freePort(): Promise<number> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function endOrphan({ name, dataDir, say }: ServerPlan): Promise<void> {
  const mark = readKept(dataDir, `${name}.pid`);
  if (!mark || !isRunning(mark)) return;
  say(`Stopping the ${name} that an earlier start left behind…`);
  const reaper = reaperOf(pidOf(mark));
  // Not awaited: to the reaper, an orphan that nobody has collected still looks alive.
  void reaper.reap();
  while (isRunning(mark)) await sleep(POLL_MS);
  reaper.dismiss();
}

function pauseAfter(failures: number): number {
  return Math.min(100 * 2 ** failures, LONGEST_PAUSE_MS);
}

/** Starts a server on a free loopback port, and starts it again on that port whenever it dies. */
export async function supervise(plan: ServerPlan): Promise<Supervised> {
  const { name, dataDir, say } = plan;
  let child: Child;
  let port: number;
  let stopping = false;

  function launch(failures: number): Child {
    const launched = plan.launch(port, failures);
    const mark = launched.pid && markOf(launched.pid);
    if (mark) keep(dataDir, `${name}.pid`, mark);
    return launched;
  }

  async function becomesReady(): Promise<boolean> {
    while (child.isAlive()) {
      if (await plan.isReady(port)) return true;
      await sleep(POLL_MS);
    }
    return false;
  }

  async function keepRunning(): Promise<void> {
    for (let failures = 0; ; failures = (await becomesReady()) ? 0 : failures + 1) {
      await child.exited;
      await sleep(pauseAfter(failures), undefined, { ref: false });
      if (stopping) return;
      say(`The embedded ${name} stopped; starting it again. It last said: ${lastWords(child)}`);
      child = launch(failures);
    }
  }

  await endOrphan(plan);
  for (let failures = 0; ; failures++) {
    // A new port each time, since another program may have taken the last.
    port = await freePort();
    child = launch(failures);
    if (await becomesReady()) break;
    if (failures + 1 === FIRST_START_ATTEMPTS) {
      throw new Error(`The embedded ${name} did not start: ${lastWords(child)}`);
    }
    await sleep(pauseAfter(failures));
  }
  keepRunning().catch((error) => say(`The embedded ${name} cannot be started again: ${error}`));
  return {
    port,
    stop() {
      stopping = true;
      return child.stop();
    },
  };
}

function lastWords(child: Child): string {
  return child.output().split("\n").slice(-3).join(" ") || "nothing";
}
