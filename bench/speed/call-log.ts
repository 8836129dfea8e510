// Everything that the Calls page asks for, from two nodes in turns, one with a hundred times the
// log. Each log spans 29 days, 100 tenants, 5,000 users and 200 tools, and half of it belongs to
// two callers who have nothing in common. A row shows the request of its kind that grew most. Real
// ids are longer than these, so a real call takes more bytes.
import { setTimeout as sleep } from "node:timers/promises";
import pg from "pg";
import { runningPostgresUrl } from "@/lib/platform/embedded/postgres";
import { cursorAt } from "@/lib/platform/follow";
import { CALL_QUERIES, fillCallLog } from "@/test/support/call-history";
import { type RealNode, startRealNode } from "@/test/support/real-node";
import { against, mediansInTurns, printHeading, printRow, target } from "../measure";
import { exchange, send } from "./http";

const SIZES = [10_000, 1_000_000];
const TURNS = 40;
const MOST = 1.5;

/** Fills the log, and waits until the node's own job has summed it. */
async function fill(node: RealNode, rows: number): Promise<void> {
  const db = new pg.Client(runningPostgresUrl(node.dataDir));
  await db.connect();
  try {
    await fillCallLog(db, rows);
    await db.query("SELECT graphile_worker.add_job('countActivity')");
    const summed = "SELECT FROM call_log_mark WHERE counted = (SELECT max(position) FROM call_log)";
    while ((await db.query(summed)).rowCount === 0) await sleep(500);
    await db.query("VACUUM ANALYZE call_log, call_counts, call_totals");
    const size = "SELECT pg_total_relation_size('call_log') / $1 AS bytes";
    const { bytes } = (await db.query(size, [rows])).rows[0];
    console.log(`${rows.toLocaleString("en")} calls take ${bytes} bytes each, with indexes.\n`);
  } finally {
    await db.end();
  }
}

export async function benchCallLog(): Promise<void> {
  const nodes: RealNode[] = [];
  try {
    const ownersKeys = new Map<RealNode, string>();
    for (const rows of SIZES) {
      const node = await startRealNode();
      nodes.push(node);
      await fill(node, rows);
      const limited = { kind: "admin", name: "Team", sources: ["b", "rare", "s1"] };
      ownersKeys.set(node, (await node.admin.ok("POST", "keys", limited)).key);
    }
    const page = (query: string): string => `calls?order=newest&limit=50&${query}`;
    const deep = cursorAt("calls-newest", BigInt(Date.now() - 27 * 86_400_000) * 1000n);
    const ranges = ["1h", "24h", "7d", "30d"].map((range) => `calls/tools?range=${range}`);
    const groups: [name: string, paths: string[], keys?: Map<RealNode, string>][] = [
      ...Object.entries(CALL_QUERIES).map(([name, queries]): [string, string[]] => [
        name,
        queries.map(page),
      ]),
      ["A cursor 27 days back", ["", "&tenant=a"].map((more) => page(`cursor=${deep}${more}`))],
      ["Limited to three sources", ["", "tenant=a", "user=b"].map(page), ownersKeys],
      ["By tool, each range", ranges],
      ["One tool, each range", ranges.map((path) => `${path}&tool=a.tool`)],
    ];

    const sizes = SIZES.map((rows) => `At ${rows.toLocaleString("en")} calls, ms`);
    printHeading("Requests", "Count", "The one that grew most", ...sizes);
    for (const [name, paths, keys] of groups) {
      let worst = { path: "", few: 1, many: 0 };
      for (const path of paths) {
        const [few = 0, many = 0] = await mediansInTurns(
          TURNS,
          nodes.map((node) => () => send(exchange(node, path, undefined, keys?.get(node)))),
        );
        if (many / few > worst.many / worst.few) worst = { path, few, many };
      }
      const { path, few, many } = worst;
      printRow(name, paths.length, path.replace(page(""), ""), few.toFixed(1), against(many, few));
      target(many / few <= MOST, `"${name}" takes at most ${MOST}× as long`);
    }
  } finally {
    await Promise.all(nodes.map((node) => node.remove()));
  }
}
