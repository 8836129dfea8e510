import { spawn } from "node:child_process";

export interface Reaper {
  /** Ends the group now, and resolves when it has gone or been killed. */
  reap(): Promise<void>;
  /** Leaves the group alone, whose id may go to a stranger once it has ended. */
  dismiss(): void;
}

// The kernel closes this script's input when we die, however we die, so it works after `kill -9`.
// A shell costs about a megabyte, where a second Node process would cost forty. The trap is for a
// service manager that signals every process of ours at once.
const SCRIPT = `
trap '' HUP INT TERM
read _
kill -s "$2" -- "-$1" || exit
tenths=$3
while [ $((tenths -= 1)) -ge 0 ]; do sleep 0.1; kill -s 0 -- "-$1" || exit; done
kill -s KILL -- "-$1"`;

/**
 * Keeps a process group from outliving this process. It is asked to stop with `signal`, and killed
 * if it is still there after `graceMs`.
 */
export function startReaper(group: number, signal: "INT" | "TERM", graceMs: number): Reaper {
  const args = [String(group), signal, String(Math.ceil(graceMs / 100))];
  const shell = spawn("/bin/sh", ["-c", SCRIPT, "toolcrib-reaper", ...args], {
    env: { PATH: `${process.env.PATH}:/bin:/usr/bin`, NODE_ENV: "production" },
    stdio: ["pipe", "ignore", "ignore"],
    detached: true,
  });
  const ended = new Promise((resolve) => shell.once("exit", resolve).once("error", resolve));
  return {
    async reap() {
      shell.stdin.destroy();
      await ended;
    },
    dismiss: () => void shell.kill("SIGKILL"),
  };
}
