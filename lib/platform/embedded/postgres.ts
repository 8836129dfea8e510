import {
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import path from "node:path";
import { withClient } from "../with-client";
import { type ChildOptions, runChild, startChild } from "./child";
import { keep, keptSecret, readKept } from "./data-folder";
import { type Account, findPostgres, type PostgresProgram } from "./find-postgres";
import { type Say, supervise } from "./supervise";

export interface EmbeddedPostgres {
  url: string;
  stop(): Promise<void>;
}

/** The data folder's `postgres/`, as we and as Postgres reach it. */
interface Home {
  path: string;
  pathForPostgres: string;
  childOptions: ChildOptions;
  close(): void;
}

const USER = "toolcrib";

function urlOf(dataDir: string, port: number | string): string {
  return `postgresql://${USER}:${keptSecret(dataDir, "postgres-password")}@127.0.0.1:${port}/postgres`;
}

/** Where the Postgres of a node running on this data folder listens. */
export function runningPostgresUrl(dataDir: string): string {
  const port = readKept(dataDir, "postgres-port");
  if (!port) throw new Error("Toolcrib is still starting on this data folder. Try again shortly.");
  return urlOf(dataDir, port);
}

/** The major version that made this data folder's database, if it has one. */
export function postgresMajorOf(dataDir: string): number | undefined {
  const file = path.join(dataDir, "postgres", "data", "PG_VERSION");
  return existsSync(file) ? Number(readFileSync(file, "utf8")) : undefined;
}

function handOver(folder: string, { uid, gid }: Account): void {
  if (statSync(folder).uid === uid) return;
  // The folder itself goes last, so that an interrupted hand-over is taken up again.
  for (const entry of [...readdirSync(folder, { recursive: true, encoding: "utf8" }), "."]) {
    chownSync(path.join(folder, entry), uid, gid);
  }
}

function openHome(dataDir: string, account: Account | undefined): Home {
  const home = path.join(dataDir, "postgres");
  mkdirSync(home, { recursive: true, mode: 0o700 });
  if (account) handOver(home, account);
  const folder = openSync(home, "r");
  return {
    path: home,
    // The account may not pass through root's folders, but it can follow an inherited descriptor,
    // so no parent's permissions have to be loosened.
    pathForPostgres: account && process.platform === "linux" ? "/proc/self/fd/3" : home,
    childOptions: { ...account, folder, cwd: "/" },
    close: () => closeSync(folder),
  };
}

/** Built aside and renamed, so that an interrupted first start leaves no half-made database. */
async function initialize(program: PostgresProgram, home: Home, password: string): Promise<void> {
  const partial = path.join(home.path, "partial");
  const passwordFile = path.join(home.path, "password");
  rmSync(partial, { recursive: true, force: true });
  writeFileSync(passwordFile, password, { mode: 0o600 });
  if (program.account) chownSync(passwordFile, program.account.uid, program.account.gid);
  const args = [
    `--pgdata=${home.pathForPostgres}/partial`,
    `--pwfile=${home.pathForPostgres}/password`,
    `--username=${USER}`,
    "--auth=scram-sha-256",
    "--encoding=UTF8",
    `--locale=${process.platform === "linux" ? "C.UTF-8" : "en_US.UTF-8"}`,
  ];
  await runChild(path.join(program.bin, "initdb"), args, home.childOptions);
  rmSync(passwordFile);
  renameSync(partial, path.join(home.path, "data"));
}

/**
 * Postgres will not start while the pid in a stale lock file belongs to any of its user's
 * processes, unless that is its parent. The rest of the file stays: with it Postgres checks that no
 * backend of the old server is still writing.
 */
function disownStaleLock(data: string): void {
  const file = path.join(data, "postmaster.pid");
  if (!existsSync(file)) return;
  writeFileSync(file, readFileSync(file, "utf8").replace(/^.*/, String(process.pid)));
}

/** Runs the data folder's own Postgres. The caller holds the folder's lock. */
export async function startPostgres(dataDir: string, say: Say): Promise<EmbeddedPostgres> {
  const existing = postgresMajorOf(dataDir);
  const program = await findPostgres(existing, say);
  // Postgres would refuse a newly made one, and so never seem ready.
  if (existing && !readKept(dataDir, "postgres-password")) {
    throw new Error(
      `${path.join(dataDir, "postgres-password")} is missing. Put it back, or restore a backup into a new data folder.`,
    );
  }
  const home = openHome(dataDir, program.account);
  const data = path.join(home.path, "data");
  if (!existing) {
    say(`Creating a Postgres ${program.major} database in ${home.path}…`);
    await initialize(program, home, keptSecret(dataDir, "postgres-password"));
  }
  // A copied folder often loses the mode that Postgres insists on.
  chmodSync(data, 0o700);

  const server = await supervise({
    name: "postgres",
    dataDir,
    say,
    launch(port) {
      disownStaleLock(data);
      const args = [
        ...["-D", `${home.pathForPostgres}/data`],
        `--port=${port}`,
        "--listen_addresses=127.0.0.1",
        "--unix_socket_directories=",
        // What Postgres last said is shown when it stops, and a statement's values must not be.
        "--log_min_messages=fatal",
      ];
      return startChild(path.join(program.bin, "postgres"), args, home.childOptions);
    },
    isReady: (port) => withClient(urlOf(dataDir, port), async () => true).catch(() => false),
  });
  keep(dataDir, "postgres-port", String(server.port));
  return { url: urlOf(dataDir, server.port), stop: () => server.stop().then(home.close) };
}
