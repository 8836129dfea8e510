import { spawn } from "node:child_process";
import {
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { withClient } from "../with-client";
import { keep, readKept } from "./data-folder";
import { lockFolder } from "./lock";
import { findMeilisearch, startMeilisearch } from "./meilisearch";
import { type EmbeddedPostgres, startPostgres } from "./postgres";
import { isRunning, markOf, pidOf } from "./process-mark";

const quiet = () => {};
const PATIENT = { timeout: 30_000 };
const parent = mkdtempSync(path.join(tmpdir(), "toolcrib-embedded-"));

afterAll(() => rmSync(parent, { recursive: true, force: true }));

function newFolder(name) {
  const folder = path.join(parent, name);
  mkdirSync(folder, { mode: 0o700 });
  return folder;
}

function bystander() {
  const child = spawn("sleep", ["600"], { detached: true });
  onTestFinished(() => child.kill());
  return child.pid;
}

describe("a folder's lock", () => {
  function markedBy(name, mark) {
    const folder = newFolder(name);
    mkdirSync(path.join(folder, "lock"));
    writeFileSync(path.join(folder, "lock", mark), "");
    return folder;
  }

  test("is refused while its holder lives", async () => {
    const pid = bystander();
    expect(await lockFolder(markedBy("held", markOf(pid)))).toEqual({
      held: false,
      holderPid: pid,
    });
  });

  test("is taken when the holder's pid has gone to another process", async () => {
    const folder = markedBy("stale", `${bystander()}-earlier`);
    expect((await lockFolder(folder)).held).toBe(true);
    expect(readdirSync(path.join(folder, "lock"))).toEqual([markOf(process.pid)]);
  });
});

describe("the embedded Postgres", () => {
  let dataDir: string;
  let postgres: EmbeddedPostgres;
  const query = (sql) => withClient(postgres.url, async (client) => (await client.query(sql)).rows);
  const notes = () => query("SELECT text FROM notes");

  beforeAll(async () => {
    dataDir = newFolder("it's a földer");
    postgres = await startPostgres(dataDir, quiet);
    await query("CREATE TABLE notes AS SELECT lower('ÉTÉ') AS text");
  });
  afterAll(() => postgres.stop());

  test("runs under private parents without opening them", async () => {
    expect(await notes()).toEqual([{ text: "été" }]);
    expect([parent, dataDir].map((folder) => statSync(folder).mode & 0o777)).toEqual([
      0o700, 0o700,
    ]);
  });

  test("listens on loopback alone and asks for its password", async () => {
    expect(await query("SHOW listen_addresses")).toEqual([{ listen_addresses: "127.0.0.1" }]);
    const mistyped = Object.assign(new URL(postgres.url), { password: "mistyped" }).href;
    await expect(withClient(mistyped, async () => {})).rejects.toThrow(/password/);
  });

  test("comes back at the same address after it is killed", async () => {
    const before = readKept(dataDir, "postgres.pid");
    process.kill(pidOf(before), "SIGKILL");
    await expect.poll(() => readKept(dataDir, "postgres.pid"), PATIENT).not.toBe(before);
    await expect.poll(notes, PATIENT).toEqual([{ text: "été" }]);
  });

  test("leaves alone a stranger that has the pid of an earlier server", async () => {
    await postgres.stop();
    const pid = bystander();
    keep(dataDir, "postgres.pid", `${pid}-earlier`);
    postgres = await startPostgres(dataDir, quiet);
    expect(await notes()).toHaveLength(1);
    expect(markOf(pid)).toBeDefined();
  });

  test("stops the server that an earlier start left behind", async () => {
    await postgres.stop();
    const orphan = markOf(bystander());
    keep(dataDir, "postgres.pid", orphan);
    postgres = await startPostgres(dataDir, quiet);
    expect(isRunning(orphan)).toBe(false);
  });

  test("says that its password is lost, and makes no other", async () => {
    const other = newFolder("no-password");
    mkdirSync(path.join(other, "postgres", "data"), { recursive: true });
    const version = path.join("postgres", "data", "PG_VERSION");
    copyFileSync(path.join(dataDir, version), path.join(other, version));
    await expect(startPostgres(other, quiet)).rejects.toThrow(/postgres-password is missing/);
    expect(readKept(other, "postgres-password")).toBeUndefined();
  });

  test("names the version that a data folder needs", async () => {
    const other = newFolder("other-version");
    mkdirSync(path.join(other, "postgres", "data"), { recursive: true });
    writeFileSync(path.join(other, "postgres", "data", "PG_VERSION"), "9\n");
    vi.stubEnv("PATH", "");
    onTestFinished(vi.unstubAllEnvs);
    await expect(startPostgres(other, quiet)).rejects.toThrow(/made by Postgres 9/);
  });
});

test("the embedded Meilisearch asks for its key, and replaces an index it cannot open", async () => {
  const dataDir = newFolder("meilisearch");
  const index = path.join(dataDir, "meilisearch", "data.ms");
  mkdirSync(index, { recursive: true });
  writeFileSync(path.join(index, "VERSION"), "0.1.0");
  const program = await findMeilisearch(quiet);
  const { url, key, stop } = await startMeilisearch({ program, dataDir, say: quiet });
  onTestFinished(stop);

  const headers = { authorization: `Bearer ${key}` };
  expect((await fetch(`${url}/indexes`, { headers })).status).toBe(200);
  expect((await fetch(`${url}/indexes`)).status).toBe(401);
});
