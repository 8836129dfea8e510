// The console's reads of runs and traces, before and after the history grows a hundredfold. The
// history is copies of one real run, so it does not show the slow case: a tool or a failure that is
// common in old runs and absent from new ones.
import pg from "pg";
import { runningPostgresUrl } from "@/lib/platform/embedded/postgres";
import type { RealNode } from "@/test/support/real-node";
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { callOf, exchange, type Run, search, send, startRun } from "./http";
import { withBackends } from "./with-backends";

const FEW = 1000;
const MANY = 100_000;
const TURNS = 100;

/** A real run of ten events: its start, a search, a call, and three calls that are refused. */
async function tracedRun(node: RealNode): Promise<Run> {
  const run = await startRun(node);
  await search(node, run, "get an order");
  await send(callOf(node, run, "http.instant"));
  for (const tool of ["a", "b", "c"]) await send(callOf(node, run, tool)).catch(() => undefined);
  await send(exchange(node, `runs/${run.id}/trace`));
  return run;
}

/** Copies the run and its events, for 100 tenants, a second apart going back. Returns all events. */
async function copyRun(db: pg.Client, run: Run, from: number, to: number): Promise<number> {
  const copies = "generate_series($2::int, $3::int - 1) AS n";
  await db.query(
    `INSERT INTO runs SELECT (jsonb_populate_record(r, jsonb_build_object('id', 'run_' || n,
       'token_hash', n, 'tenant_id', 'tenant-' || n % 100, 'user_id', 'user-' || n % 5000,
       'created_at', r.created_at - n * interval '1 s'))).*
     FROM runs r, ${copies} WHERE r.id = $1`,
    [run.id, from, to],
  );
  await db.query(
    `INSERT INTO trace_events (run_id, request_id, at, stage, outcome, failed, tool_id, version,
       duration_ms, detail, sealed_query)
     SELECT 'run_' || n, request_id || n, at - n * interval '1 s', stage, outcome, failed, tool_id,
       version, duration_ms, detail, sealed_query
     FROM trace_events e, ${copies} WHERE e.run_id = $1 ORDER BY n DESC, e.id`,
    [run.id, from, to],
  );
  await db.query("VACUUM ANALYZE runs, trace_events");
  return Number((await db.query("SELECT count(*) FROM trace_events")).rows[0].count);
}

export function benchHistory(): Promise<void> {
  return withBackends(async (node) => {
    const run = await tracedRun(node);
    const reads = Object.entries({
      "Run list": "runs?limit=50",
      "… of a tenant": "runs?limit=50&tenant=tenant-7",
      "… that used a tool": "runs?limit=50&tool=http.instant",
      "… that used a tool no run has": "runs?limit=50&tool=http.slow",
      "… refused at a stage": "runs?limit=50&stage=select",
      "A trace": "runs/run_500/trace",
    });
    const time = (): Promise<number[]> =>
      mediansInTurns(
        TURNS,
        reads.map(
          ([, path]) =>
            () =>
              send(exchange(node, path)),
        ),
      );
    const db = new pg.Client(runningPostgresUrl(node.dataDir));
    await db.connect();
    const few = await copyRun(db, run, 1, FEW);
    const before = await time();
    const many = await copyRun(db, run, FEW, MANY).finally(() => db.end());
    const after = await time();

    printHeading("Read", ...[few, many].map((n) => `At ${n.toLocaleString("en")} events, ms`));
    for (const [index, [name]] of reads.entries()) {
      const [baseline = 0, ms = 0] = [before[index], after[index]];
      printRow(name, baseline.toFixed(1), against(ms, baseline));
      target(ms / baseline < many / few, `"${name}" grows slower than the history`);
    }
  });
}
