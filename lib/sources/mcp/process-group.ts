import { type ChildProcessWithoutNullStreams, spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as delay } from "node:timers/promises";
import { startReaper } from "@/lib/platform/reaper";

export interface Program {
  command: string;
  args: string[];
  env: Record<string, string>;
  cwd: string | undefined;
}

export interface ProcessGroup {
  child: ChildProcessWithoutNullStreams;
  /** Closes the child's input, gives it a moment, then ends it and all that it started. */
  end(): Promise<void>;
}

const GRACE_MS = 500;
const TERM_GRACE_MS = 1000;

/**
 * Starts a program as the leader of a process group that cannot outlive this process. A descendant
 * that leaves the group, as a daemon does, is not followed.
 */
export async function startProcessGroup({
  command,
  args,
  env,
  cwd,
}: Program): Promise<ProcessGroup> {
  const child = spawn(command, args, { env: env as NodeJS.ProcessEnv, cwd, detached: true });
  if (child.pid === undefined) throw (await once(child, "error"))[0];

  const reaper = startReaper(child.pid, "TERM", TERM_GRACE_MS);
  const exited = new Promise((resolve) => child.once("exit", resolve));
  // A write to a process that has gone reports to its own callback.
  child.stdin.on("error", () => {});
  child.once("exit", reaper.reap);

  return {
    child,
    async end() {
      child.stdin.end();
      await Promise.race([exited, delay(GRACE_MS, undefined, { ref: false })]);
      await reaper.reap();
      child.kill("SIGKILL");
    },
  };
}
