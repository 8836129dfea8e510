import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { CALL_QUERIES, fillCallLog } from "@/test/support/call-history";
import { createMigratedDatabase } from "@/test/support/database";
import { rowsTouched } from "@/test/support/query-plans";
import { callsQuerySchema } from "./call-entry";
import { callsStatement, IN_INDEX_ORDER } from "./list-calls";

const ROWS = 8000;
const WHOLE = { after: 0n, through: 2n ** 62n };

let database: Awaited<ReturnType<typeof createMigratedDatabase>>;
let client: pg.Client;

beforeAll(async () => {
  database = await createMigratedDatabase();
  client = new pg.Client(database.url);
  await client.connect();
  await client.query("ALTER TABLE call_log SET (autovacuum_enabled = false)");
  await fillCallLog(client, ROWS);
});
afterAll(() => client.end().then(database.drop));

test.each([
  ["without statistics", "SELECT"],
  ["with them", "ANALYZE call_log"],
])("a page of calls reads few rows whatever its filters, %s", async (_, prepare) => {
  await client.query(`BEGIN; ${prepare}; ${IN_INDEX_ORDER}`);
  for (const [at, query] of Object.values(CALL_QUERIES).flat().entries()) {
    const filters = callsQuerySchema.parse(Object.fromEntries(new URLSearchParams(query)));
    const order = at % 2 ? "oldest" : "newest";
    // An owner's sources count as a filter, and only pairs have indexes.
    const isPair = filters.run || (filters.tenant && filters.user);
    for (const reach of isPair ? [{}] : [{}, { sources: ["b", "rare"] }]) {
      const { text, values } = callsStatement(reach, { ...filters, order, limit: 5 }, WHOLE);
      const { rows } = await client.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values);
      expect.soft(rowsTouched(rows[0]["QUERY PLAN"][0].Plan), query).toBeLessThan(ROWS / 8);
    }
  }
  await client.query("ROLLBACK");
});
