import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { isRunning, markOf, pidOf } from "./process-mark";

export type Lock = { held: true; release(): void } | { held: false; holderPid: number };

const ATTEMPTS = 4;

export function isLocked(folder: string): boolean {
  const marks = path.join(folder, "lock");
  return existsSync(marks) && readdirSync(marks).some(isRunning);
}

/**
 * Takes a folder for this process. Each contender leaves its mark and then looks for others, so
 * two can never both win, and a killed holder's mark is simply ignored. A lock that lapses
 * with time, such as proper-lockfile's, would not do: a restart after `kill -9` would have to wait it
 * out, and a holder that was only paused would lose its database to the next start.
 */
export async function lockFolder(folder: string): Promise<Lock> {
  const marks = path.join(folder, "lock");
  const own = markOf(process.pid) ?? String(process.pid);
  const remove = (mark: string): void => rmSync(path.join(marks, mark), { force: true });
  mkdirSync(marks, { recursive: true });
  for (let attempt = 1; ; attempt++) {
    writeFileSync(path.join(marks, own), "");
    const others = readdirSync(marks).filter((mark) => mark !== own);
    const holder = others.find(isRunning);
    if (!holder) {
      others.forEach(remove);
      return { held: true, release: () => remove(own) };
    }
    remove(own);
    if (attempt === ATTEMPTS) return { held: false, holderPid: pidOf(holder) };
    // The other may be a contender that withdrew too.
    await sleep(Math.random() * 100);
  }
}
