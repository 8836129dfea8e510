import { type SpawnOptions, spawn } from "node:child_process";
import { type Reaper, startReaper } from "../reaper";

export interface Child {
  pid: number | undefined;
  /** Resolves with the exit code, or null after a signal or a failure to spawn. */
  exited: Promise<number | null>;
  isAlive(): boolean;
  /** The end of what it wrote. */
  output(): string;
  stop(): Promise<void>;
}

export interface ChildOptions extends Pick<SpawnOptions, "cwd" | "uid" | "gid"> {
  /** Added to PATH alone, so that our secrets stay with us. */
  env?: Record<string, string | undefined>;
  /** An open folder, which the child sees as descriptor 3. */
  folder?: number;
  /** Passes what it writes on to our stderr. */
  shown?: boolean;
}

const STOP_GRACE_MS = 20_000;
const OUTPUT_KEPT = 8000;

const living = new Set<Child>();
let exiting = false;

/** To Postgres SIGINT means a fast shutdown, where SIGTERM would wait for every client. */
export function reaperOf(pid: number): Reaper {
  return startReaper(pid, "INT", STOP_GRACE_MS);
}

/**
 * Starts a program in a process group of its own, so that Ctrl-C reaches only us and we choose the
 * order in which things stop.
 */
export function startChild(program: string, args: string[], options: ChildOptions = {}): Child {
  if (exiting) throw new Error("Toolcrib is stopping.");
  const { folder, env, shown, ...spawnOptions } = options;
  const spawned = spawn(program, args, {
    ...spawnOptions,
    env: { PATH: process.env.PATH, NODE_ENV: "production", ...env },
    stdio: ["ignore", "pipe", "pipe", folder ?? "ignore"],
    detached: true,
  });
  const { pid } = spawned;
  const reaper = pid === undefined ? undefined : reaperOf(pid);
  let output = "";
  const record = (text: string): void => {
    if (shown) process.stderr.write(text);
    output = (output + text).slice(-OUTPUT_KEPT);
  };
  spawned.stdout?.setEncoding("utf8").on("data", record);
  spawned.stderr?.setEncoding("utf8").on("data", record);
  spawned.on("error", (error) => record(error.message));

  const child: Child = {
    pid,
    exited: new Promise((resolve) => {
      spawned.on("close", (code) => {
        reaper?.dismiss();
        living.delete(child);
        resolve(pid === undefined ? null : code);
      });
    }),
    isAlive: () => living.has(child),
    output: () => output.trim(),
    async stop() {
      await reaper?.reap();
      // In case the reaper itself was killed.
      spawned.kill("SIGKILL");
      await child.exited;
    },
  };
  living.add(child);
  return child;
}

/** Runs a program to its end and returns what it wrote. */
export async function runChild(
  program: string,
  args: string[],
  options?: ChildOptions,
): Promise<string> {
  const child = startChild(program, args, options);
  if ((await child.exited) !== 0) throw new Error(`${program} failed: ${child.output()}`);
  return child.output();
}

/** For the end of the process: no child can be started afterwards. */
export async function stopAllChildren(): Promise<void> {
  exiting = true;
  await Promise.all([...living].map((child) => child.stop()));
}
