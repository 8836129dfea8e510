import { afterEach, beforeEach, expect, test } from "vitest";
import { raiseAlert, resolveAlerts } from "@/lib/catalog/alerts";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { applyRetention, sweepsOf } from "./retention";

const TABLES = ["runs", "trace_events", "calls", "approvals", "syncs", "alerts", "rate_limits"];

let node: TestNode;
let backend: Awaited<ReturnType<typeof startHttpBackend>>;
let run: Awaited<ReturnType<TestNode["admin"]["startRun"]>>;

const query = async (text, values = []) => (await node.ctx.pool.query(text, values)).rows;
const write = (inRun) => inRun.call("shop.createOrder", {}, { idempotencyKey: "once" });

beforeEach(async () => {
  node = await startTestNode({ TOOLCRIB_RATE_LIMIT_USER: "100" });
  backend = await startHttpBackend();
  await node.admin.addSource("shop", ordersSource(backend.url));
  await node.admin.sync("shop");
  await node.admin.patchTool("shop.getOrder", { approval: true });
  for (const subject of ["over", "open"]) await raiseAlert(node.ctx, "sync_failed", subject, "");
  await resolveAlerts(node.ctx, ["sync_failed"], "over");
  run = await node.admin.startRun({}, { context: { ticket: 7 } });
  for (const text of ["get an order", "create an order", "order"]) await run.search(text);
  await write(run);
  await run.call("shop.getOrder", { id: "7" });
  await run.trace();
});
afterEach(() => Promise.all([node.stop(), backend.close()]));

/** Moves every time in these tables into the past, then applies retention two rows at a time. */
async function after(interval, settings = {}) {
  const columns = await query(
    "SELECT * FROM information_schema.columns WHERE udt_name = 'timestamptz' AND table_name = ANY ($1)",
    [TABLES],
  );
  for (const { table_name: table, column_name: column } of columns) {
    await query(`UPDATE ${table} SET ${column} = ${column} - $1::interval`, [interval]);
  }
  await query("UPDATE rate_limits SET expire = expire - extract(epoch FROM $1::interval) * 1000", [
    interval,
  ]);
  const config = { ...node.ctx.config, ...settings };
  await applyRetention({ ...node.ctx, config }, { batchRows: 2 });
}

async function counts(sources) {
  const counted = sources.map((from, at) => `(SELECT count(*)::int FROM ${from}) AS "c${at}"`);
  return Object.values((await query(`SELECT ${counted}`))[0]);
}

const sealedCounts = () =>
  counts([
    "trace_events WHERE sealed_query IS NOT NULL",
    "runs WHERE sealed_inputs IS NOT NULL",
    "calls WHERE sealed_answer IS NOT NULL",
    "approvals WHERE sealed_arguments IS NOT NULL",
  ]);

test("what is sealed goes after seven days, and the rest after thirty", async () => {
  const { events } = await run.trace();
  await after("6 days 23 hours");
  expect(await sealedCounts()).toEqual([3, 1, 1, 1]);

  await after("2 hours");
  expect(await sealedCounts()).toEqual([0, 0, 0, 0]);
  const trace = await run.trace();
  expect(trace.events.map((event) => event.stage)).toEqual(events.map((event) => event.stage));
  expect((await node.admin.ok("GET", "approvals")).items).toMatchObject([{ arguments: null }]);

  // The run began over thirty days ago, and ended less than thirty days ago.
  await after("22 days 23 hours 30 minutes");
  expect(await counts(["runs", "trace_events"])).toEqual([1, events.length]);

  await after("1 hour");
  // A source keeps its last sync, and an open alert stays.
  expect(await counts(TABLES)).toEqual([0, 0, 0, 0, 1, 1, 0]);
});

test("the shortest settings spare a live run, an open approval and a day's idempotency keys", async () => {
  const shortest = { TOOLCRIB_SEALED_RETENTION_DAYS: 0.001, TOOLCRIB_TRACE_RETENTION_DAYS: 0.001 };
  await after("30 minutes", shortest);
  expect(await sealedCounts()).toEqual([0, 1, 1, 1]);

  await after("23 hours", shortest);
  expect(await counts(["runs"])).toEqual([0]);
  expect((await write(await node.admin.startRun())).body.replayed).toBe(true);
  expect(backend.requests).toHaveLength(1);
});

test("a snapshot goes once no run has it and none can be starting with it", async () => {
  await after("31 days");
  expect(await counts(["runs", "snapshots"])).toEqual([0, 1]);

  await node.admin.patchTool("shop.getOrder", { enabled: false });
  const { snapshotId } = await node.admin.startRun();
  await after("2 hours");
  expect(await query("SELECT id FROM snapshots")).toEqual([{ id: snapshotId }]);
});

test("every sealed column expires, but for keys, sources, connections, datasets, and reports, jobs, results and captures that go whole", async () => {
  const columns = await query(
    `SELECT table_name || '.' || column_name AS name FROM information_schema.columns
     WHERE table_schema = 'public' AND column_name LIKE 'sealed%' ORDER BY 1`,
  );
  const erased = sweepsOf(node.ctx.config, new Date()).map((one) => `${one.table}.${one.erase}`);
  expect(columns.map(({ name }) => name).filter((name) => !erased.includes(name))).toEqual([
    "captures.sealed",
    "connect_attempts.sealed_grant",
    "connect_attempts.sealed_state",
    "connections.sealed_grant",
    "connections.sealed_pushed",
    "draft_jobs.sealed_plan",
    "dropped_grants.sealed_grant",
    "eval_datasets.sealed_cases",
    "eval_reports.sealed_plan",
    "eval_reports.sealed_result",
    "kept_results.sealed_arguments",
    "kept_results.sealed_result",
    "messages.sealed",
    "oauth_records.sealed",
    "registered_clients.sealed_client",
    "sources.sealed_config",
    "wrapped_keys.sealed_key",
  ]);
});
