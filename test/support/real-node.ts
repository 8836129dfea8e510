import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { readKept } from "@/lib/platform/embedded/data-folder";
import { pidOf } from "@/lib/platform/embedded/process-mark";
import { apiAt } from "./api";
import { createDatabase } from "./database";

type Env = Record<string, string | undefined>;

export const ADMIN = {
  key: "test-admin-key-0123456789abcdef0123456789",
  email: "operator@example.com",
  password: "test-operator-password",
};

/** A checkout builds before its first start. */
export const BUILD_LIMIT_MS = 600_000;

const BIN = fileURLToPath(new URL("../../bin/toolcrib.js", import.meta.url));
const OUR_SETTINGS =
  /^(TOOLCRIB_(?!DIST_DIR|SKIP_BUILD|CACHE_DIR)|OTEL_|MEILISEARCH_|DATABASE_URL|HOST$|NODE_ENV)/;

export interface Command {
  pid: number;
  /** The exit code, or null if a signal ended it. */
  exited: Promise<number | null>;
  isAlive(): boolean;
  stdout(): string;
  stderr(): string;
  /** Sends SIGTERM, or the signal given, and waits for the exit code. */
  stop(signal?: NodeJS.Signals): Promise<number | null>;
}

export interface RealNode extends Command {
  url: string;
  adminKey: string;
  dataDir: string;
  /** The API as the admin key. */
  admin: ReturnType<typeof apiAt>;
  embeddedPid(server: "postgres" | "meilisearch"): number;
  /** Stops the node and deletes its data folder. */
  remove(): Promise<void>;
}

export function newDataDir(): string {
  return mkdtempSync(path.join(tmpdir(), "toolcrib-node-"));
}

export function withoutOurSettings(): Env {
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => !OUR_SETTINGS.test(name)),
  );
}

/** Runs `toolcrib` as a child process that sees no setting of ours but those in `env`. */
export function toolcrib(args: string[], env: Env = {}): Command {
  const child = spawn(process.execPath, [BIN, ...args], {
    env: { ...withoutOurSettings(), NODE_ENV: "production", ...env },
    stdio: ["ignore", "pipe", "pipe"],
  });
  const written = { stdout: "", stderr: "" };
  for (const stream of ["stdout", "stderr"] as const) {
    child[stream].setEncoding("utf8").on("data", (text) => {
      written[stream] += text;
    });
  }
  const stopWithUs = (): boolean => child.kill();
  process.on("exit", stopWithUs);
  const exited = once(child, "close").then(([code]) => {
    process.off("exit", stopWithUs);
    return code as number | null;
  });
  return {
    pid: child.pid as number,
    exited,
    isAlive: () => child.exitCode === null && child.signalCode === null,
    stdout: () => written.stdout,
    stderr: () => written.stderr,
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return exited;
    },
  };
}

/**
 * Starts the built product on a free port and waits until it serves. With no `env` it has a new data
 * folder, its own Postgres and Meilisearch, and no embedding model. Pass TOOLCRIB_DATA_DIR to start
 * a node again, or `sharedServers()` for nodes over one database.
 */
export async function startRealNode(env: Env = {}, args = ["start"]): Promise<RealNode> {
  const dataDir = env.TOOLCRIB_DATA_DIR ?? newDataDir();
  const command = toolcrib(args, {
    PORT: "0",
    TOOLCRIB_DATA_DIR: dataDir,
    TOOLCRIB_ADMIN_KEY: ADMIN.key,
    TOOLCRIB_ADMIN_EMAIL: ADMIN.email,
    TOOLCRIB_ADMIN_PASSWORD: ADMIN.password,
    TOOLCRIB_EMBEDDING_MODEL: "off",
    ...env,
  });
  while (!command.stdout().includes("Toolcrib is ready at")) {
    if (!command.isAlive()) {
      await command.exited;
      throw new Error(`The node did not start.\n${command.stderr()}${command.stdout()}`);
    }
    await sleep(20);
  }
  const url = readKept(dataDir, "url") as string;
  const adminKey = env.TOOLCRIB_ADMIN_KEY ?? readKept(dataDir, "admin-key") ?? ADMIN.key;
  return {
    ...command,
    url,
    adminKey,
    dataDir,
    admin: apiAt(url, adminKey),
    embeddedPid: (server) => pidOf(readKept(dataDir, `${server}.pid`) ?? ""),
    async remove() {
      await command.stop();
      rmSync(dataDir, { recursive: true, force: true });
    },
  };
}

/** Settings for nodes over a new database in the tests' own Postgres and Meilisearch. */
export async function sharedServers(): Promise<{ env: Env; drop(): Promise<void> }> {
  const { url, drop } = await createDatabase();
  const env = {
    DATABASE_URL: url,
    MEILISEARCH_URL: process.env.TEST_MEILISEARCH_URL,
    TOOLCRIB_SECRET: "the secret that these test nodes share",
  };
  return { env, drop };
}
