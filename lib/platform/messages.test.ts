import pino from "pino";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { EVENTUALLY } from "@/test/support/api";
import { createMigratedDatabase } from "@/test/support/database";
import { readConfig } from "./config";
import { parseJson, stringifyJson } from "./json";
import { listenAt, nextMessage, sendMessage } from "./messages";
import { openPlatform } from "./platform";

const PATIENT = { timeoutMs: 60_000 };
let database;
let here;
let there;

const open = (log = pino({ level: "silent" })) =>
  openPlatform(readConfig({ DATABASE_URL: database.url, TOOLCRIB_SECRET: "test-secret" }), log);

beforeAll(async () => {
  database = await createMigratedDatabase();
  here = await open();
  there = await open();
});
afterAll(async () => {
  await Promise.all([here.close(), there.close()]);
  await database.drop();
});

test("a message of megabytes reaches another node with every digit, and leaves no row", async () => {
  const text = `{"id":12345678901234567890,"text":"${"é".repeat(2_000_000)}"}`;
  const heard = nextMessage(here, "large", PATIENT);
  await sendMessage(there, "large", parseJson(text));
  expect(stringifyJson(await heard) === text).toBe(true);
  expect(await here.db.message.count()).toBe(0);
});

test("on one node, neither listening nor sending asks the database", async () => {
  const query = vi.spyOn(here.pool, "connect");
  onTestFinished(() => query.mockRestore());
  const heard = nextMessage(here, "near", PATIENT);
  await sendMessage(here, "near", "hello");
  expect(await heard).toBe("hello");
  expect(query).not.toHaveBeenCalled();
});

test("messages that come early wait sealed, and are heard in order, one by each wait", async () => {
  await sendMessage(there, "early", "first secret");
  await sendMessage(there, "early", "second secret");
  const rows = await here.db.message.findMany();
  expect(rows.map((row) => row.address + Buffer.from(row.sealed)).join()).not.toMatch(
    /secret|early/,
  );
  expect(await nextMessage(here, "early", PATIENT)).toBe("first secret");
  expect(await nextMessage(here, "early", PATIENT)).toBe("second secret");
});

test("a listener does not hear what was sent before the moment that it names", async () => {
  await sendMessage(there, "later", "old");
  await here.pool.query("UPDATE messages SET created_at = created_at - interval '30 seconds'");
  // Notifications come in order, so after this one the old message is no news.
  await sendMessage(there, "marker", true);
  await nextMessage(here, "marker", PATIENT);
  const heard = new Promise((hear) =>
    onTestFinished(listenAt(here, "later", hear, { since: performance.now() - 10_000 })),
  );
  await expect.poll(() => here.db.message.count(), EVENTUALLY).toBe(0);
  await sendMessage(there, "later", "new");
  expect(await heard).toBe("new");
});

test("messages that nobody collects make way for later ones", async () => {
  await sendMessage(there, "nobody", "old");
  await here.pool.query("UPDATE messages SET created_at = created_at - interval '61 seconds'");
  await sendMessage(there, "somebody", "new");
  expect(await nextMessage(here, "somebody", PATIENT)).toBe("new");
  expect(await here.db.message.count()).toBe(0);
});

test("what is sent while the listening connection is lost still arrives", async () => {
  const heard = nextMessage(here, "cut", PATIENT);
  const { rowCount } = await there.pool.query(
    `SELECT pg_terminate_backend(pid, 10000) FROM pg_stat_activity
     WHERE datname = current_database() AND query LIKE '%DISTINCT address%' AND pid <> pg_backend_pid()`,
  );
  expect(rowCount).toBe(1);
  await sendMessage(there, "cut", "meanwhile");
  expect(await heard).toBe("meanwhile");
});

test("a node's trouble in listening is not logged as that of the first request to listen", async () => {
  const lines = [];
  const node = await open(pino({}, { write: (line) => lines.push(JSON.parse(line)) }));
  onTestFinished(node.close);
  const config = { ...node.config, DATABASE_URL: `${database.url}_missing` };
  listenAt({ ...node, config, log: node.log.child({ requestId: "req_1" }) }, "any", () => {});
  const warning = () => lines.find(({ msg }) => msg === "cannot hear other nodes");
  await expect.poll(warning, EVENTUALLY).toBeDefined();
  expect(warning()).not.toHaveProperty("requestId");
});

test("a wait ends with nothing at its time, at a signal, and when its node closes", async () => {
  const node = await open();
  const caller = new AbortController();
  const aborted = nextMessage(node, "a", { ...PATIENT, signals: [caller.signal] });
  const closed = nextMessage(node, "b", PATIENT);
  caller.abort();
  expect(await aborted).toBeUndefined();
  expect(await nextMessage(node, "c", { timeoutMs: 1 })).toBeUndefined();
  await node.close();
  expect(await closed).toBeUndefined();
});
