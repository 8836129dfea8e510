import pg from "pg";
import pino from "pino";
import { afterAll, beforeAll, expect, onTestFinished, test, vi } from "vitest";
import { bufferCall, bufferEvent, flushTraces } from "@/lib/traces/buffer";
import { callsQuerySchema } from "@/lib/traces/calls/call-entry";
import { listCalls } from "@/lib/traces/calls/list-calls";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { asSystem, audit, change } from "./change";
import { followQuerySchema } from "./follow";
import { listAudit } from "./list-audit";
import { openPlatform, type Platform } from "./platform";

let node: TestNode;
let nodes: [Platform, Platform];

beforeAll(async () => {
  node = await startTestNode();
  nodes = [node.ctx, await openPlatform(node.ctx.config, pino({ level: "silent" }))];
});
afterAll(() => nodes[1].close().then(node.stop));

/** Asks each node in turn, and keeps what it is given. */
function follower(read: (ctx: Platform, cursor?: string) => Promise<object>) {
  let cursor: string | undefined;
  let turn = 0;
  const seen = [];
  async function catchUp() {
    for (;;) {
      const { items, nextCursor } = await read(nodes[turn++ % 2], cursor);
      expect(nextCursor).toBeTruthy();
      cursor = nextCursor;
      seen.push(...items);
      if (items.length === 0) return seen;
    }
  }
  async function during(work: Promise<unknown>) {
    let working = true;
    const done = work.finally(() => {
      working = false;
    });
    while (working) await catchUp();
    await done;
    return catchUp();
  }
  return { catchUp, during };
}

const callsOf = (tenant: string) =>
  follower((ctx, cursor) =>
    listCalls({ ...ctx, reach: {} }, callsQuerySchema.parse({ tenant, cursor, limit: 7 })),
  );
const auditOf = (noun: string) =>
  follower((ctx, cursor) => listAudit(ctx, { noun, cursor, limit: 7, order: "oldest" }));
const idsOf = (rows) => rows.map((row) => row.subject ?? row.id);

function endCall(ctx: Platform, tenant_id: string, id: string, agoMs = 0) {
  const started_at = new Date(Date.now() - agoMs).toISOString();
  const row = { request_id: id, kind: "agent", user_id: "u", tool: "x", outcome: "ok" } as const;
  bufferCall(ctx, { ...row, id, tenant_id, started_at, stage: "execute" });
}

function logCall(ctx: Platform, tenant: string, id: string, agoMs = 0) {
  endCall(ctx, tenant, id, agoMs);
  return flushTraces(ctx);
}

function record(ctx: Platform, noun: string, subject: string, before?: () => Promise<unknown>) {
  return change(asSystem(ctx), { lock: subject }, async (tx) => {
    await audit(tx, { action: `${noun}.put`, subject });
    await before?.();
  });
}

/** Six writers on two nodes, and the ids that they wrote. */
async function writeAtOnce(write: (ctx: Platform, id: string, at: number) => Promise<unknown>) {
  const lists = Array.from({ length: 6 }, (_, writer) =>
    Array.from({ length: 20 }, (_, at) => `${writer}.${at}`),
  );
  await Promise.all(
    lists.map(async (ids, writer) => {
      for (const [at, id] of ids.entries()) await write(nodes[writer % 2], id, at);
    }),
  );
  return lists.flat().sort();
}

test("followers of both logs get each row once while two nodes write", async () => {
  // A node's clock may be behind or ahead.
  const calls = writeAtOnce((ctx, id, at) => logCall(ctx, "busy", id, ((at % 3) - 1) * 60_000));
  const changes = writeAtOnce((ctx, id) => record(ctx, "busy", id));
  const [called, ...audited] = await Promise.all([
    callsOf("busy").during(calls),
    auditOf("busy").during(changes),
    auditOf("busy").during(changes),
  ]);
  expect(idsOf(called).sort()).toEqual(await calls);
  expect(called.map(({ at }) => at)).toEqual(called.map(({ at }) => at).sort());
  expect(Date.parse(called.at(-1).at)).toBeLessThan(Date.now() + 10_000);
  expect(idsOf(audited[0]).sort()).toEqual(await changes);
  expect(audited[1]).toEqual(audited[0]);
});

test("a change that commits late is not missed, and holds up no other", async () => {
  const { catchUp } = auditOf("late");
  let commit: (value?: unknown) => void;
  const slow = record(nodes[0], "late", "slow", () => new Promise((resolve) => (commit = resolve)));
  await expect.poll(() => commit).toBeDefined();
  await record(nodes[1], "late", "quick");
  expect(idsOf(await catchUp())).toEqual(["quick"]);

  commit();
  await slow;
  expect(idsOf(await catchUp())).toEqual(["quick", "slow"]);
  expect(idsOf((await node.admin.ok("GET", "audit?noun=late")).items)).toEqual(["quick", "slow"]);
});

test("a batch of calls that commits late is not overtaken", async () => {
  const slow = new pg.Client(node.ctx.config.DATABASE_URL);
  await slow.connect();
  onTestFinished(() => slow.end());
  await slow.query("BEGIN");
  await logCall({ ...node.ctx, pool: slow, rooms: {}, onClose: onTestFinished }, "slow", "first");
  const second = logCall(nodes[1], "slow", "second");
  await expect
    .poll(
      async () =>
        (await slow.query("SELECT FROM pg_locks WHERE NOT granted AND classid = 1819240307"))
          .rowCount,
    )
    .toBeGreaterThan(0);
  const page = await node.admin.ok("GET", "calls?tenant=slow");
  expect(page.items).toEqual([]);

  await slow.query("COMMIT");
  await second;
  const next = await node.admin.ok("GET", `calls?tenant=slow&cursor=${page.nextCursor}`);
  expect(idsOf(next.items)).toEqual(["first", "second"]);
});

test("a quiet node stores each call at once, and a busy one gathers them", async () => {
  const query = vi.fn(async () => {});
  const ctx = { ...node.ctx, pool: { query }, rooms: {}, onClose: onTestFinished };
  for (let at = 1; at <= 100; at++) {
    endCall(ctx, "pace", `${at}`);
    if (at <= 10) expect(query).toHaveBeenCalledTimes(at);
    // No timer can run in between.
    for (let turn = 0; turn < 20; turn++) await undefined;
  }
  expect(query.mock.calls.length).toBeLessThan(50);
  await flushTraces(ctx);
  expect(query.mock.calls.flatMap(([{ values }]) => values[3])).toHaveLength(100);
});

test("a batch whose reply was lost is sent again, and logged and traced once", async () => {
  const run = await node.admin.startRun();
  const event = { stage: "execute", outcome: "ok", failed: false, detail: {}, duration_ms: 1 };
  const trace = (request_id: string) =>
    bufferEvent(nodes[1], { ...event, run_id: run.id, request_id, at: new Date().toISOString() });
  const { pool } = nodes[1];
  const send = pool.query.bind(pool);
  const query = vi.spyOn(pool, "query").mockImplementationOnce(async (statement) => {
    await send(statement);
    throw new Error("Connection terminated unexpectedly");
  });
  for (const id of ["once", "next"]) {
    trace(id);
    await logCall(nodes[1], "lost", id);
  }
  expect(query.mock.calls.filter(([{ values }]) => values[1].includes("once"))).toHaveLength(2);
  query.mockRestore();
  expect(idsOf(await callsOf("lost").catchUp())).toEqual(["once", "next"]);
  const executed = (await run.trace()).events.filter(({ stage }) => stage === "execute");
  expect(executed.map(({ requestId }) => requestId)).toEqual(["once", "next"]);
});

test("cursors stay good when the database goes back to an earlier state", async () => {
  const [calls, changes] = [callsOf("back"), auditOf("back")];
  async function write(id: string) {
    await Promise.all([logCall(node.ctx, "back", id), record(node.ctx, "back", id)]);
    return [idsOf(await calls.catchUp()), idsOf(await changes.catchUp())];
  }
  await write("kept");
  const { rows } = await node.ctx.pool.query(`SELECT format('SELECT setval(%L, %s)', sequencename,
    last_value) AS undo FROM pg_sequences WHERE schemaname = 'public' AND last_value IS NOT NULL`);
  await write("undone");
  await node.ctx.pool.query(`DELETE FROM call_log WHERE id = 'undone';
    DELETE FROM audit_entries WHERE subject = 'undone'; ${rows.map((row) => row.undo).join(";")}`);

  expect(await write("new")).toEqual(Array(2).fill(["kept", "undone", "new"]));
});

test.each([
  ["2026-03-01", "2026-03-01T00:00:00.000Z", "2026-03-02T00:00:00.000Z"],
  ["2026-03-01T09:30:00.5Z", "2026-03-01T09:30:00.500Z"],
  ["2026-03-01T09:30:00 02:00", "2026-03-01T07:30:00.000Z"],
  ["2026-03-01T09:30-0500", "2026-03-01T14:30:00.000Z"],
])("%s is read as a bound", (text, since, until = since) => {
  const bounds = followQuerySchema.parse({ since: text, until: text });
  expect([bounds.since?.toISOString(), bounds.until?.toISOString()]).toEqual([since, until]);
});

test("the audit log is cut by time, names a malformed one, and ignores an unknown parameter", async () => {
  await node.ctx.pool.query(`INSERT INTO audit_entries (at, actor, action, subject)
    SELECT format('2020-01-0%s 12:00Z', day)::timestamptz, 'a', 'old.put', day FROM generate_series(1, 4) day`);
  const found = async (query: string) =>
    idsOf((await node.admin.ok("GET", `audit?noun=old&other=1&${query}`)).items);
  expect(await found("since=2020-01-02&until=2020-01-03")).toEqual(["3", "2"]);
  expect(await found("since=2020-01-03T14:00:00+02:00&order=oldest")).toEqual(["3", "4"]);
  expect(await found("since=0000-01-01&until=9999-12-31")).toHaveLength(4);

  const { nextCursor } = await node.admin.ok("GET", "audit?limit=1");
  for (const query of [
    "since=soon",
    "until=2020-01-01T10:00:00",
    `cursor=${nextCursor}&order=oldest`,
  ]) {
    const { status, body } = await node.admin.send("GET", `audit?${query}`);
    expect([status, body.error.details.field]).toEqual([400, query.split("=")[0]]);
  }
});
