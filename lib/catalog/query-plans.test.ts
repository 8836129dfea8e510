import pg from "pg";
import { afterAll, beforeAll, expect, test } from "vitest";
import { beginRequest } from "@/lib/platform/request";
import { sourceOf } from "@/test/support/catalog-spec";
import { rowsTouched } from "@/test/support/query-plans";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { readEmbeddings, storeEmbeddings } from "./embeddings";
import { readDefinitions } from "./hydrate";
import { currentMirror } from "./mirror";
import { readChanges } from "./read-changes";

const TOOLS = 1000;
const NAMES = Array.from({ length: TOOLS }, (_, at) => `t${at}`);

/** What Postgres may believe of a table that has just been filled. */
const BELIEFS = {
  unseen: "relpages = 0, reltuples = -1",
  empty: "relpages = 10, reltuples = 0",
};

let node: TestNode;
let client: pg.Client;

beforeAll(async () => {
  node = await startTestNode();
  const operations = Object.fromEntries(NAMES.map((name) => [name, `GET Reads ${name}`]));
  await node.admin.addSource("large", sourceOf(operations));
  await storeEmbeddings(node.ctx, "m", new Map(NAMES.map((name) => [name, new Int8Array(384)])));
  client = new pg.Client(node.ctx.config.DATABASE_URL);
  await client.connect();
});
afterAll(() => client.end().then(node.stop));

/** The statements with values that `read` sends. */
async function statementsOf(read) {
  const sent: pg.QueryConfig[] = [];
  function query(text, values) {
    const statement = typeof text === "string" ? { text, values } : text;
    if (statement.values?.length) sent.push(statement);
    return client.query(statement);
  }
  await read({ ...node.ctx, pool: { query, connect: () => ({ query, release() {} }) } });
  return sent;
}

test.each([
  [
    "the mirror",
    ["tools", "tool_versions", "staged_tools"],
    (ctx) => readChanges(ctx.pool, -1, []),
  ],
  ["vectors", ["embeddings"], (ctx) => readEmbeddings(ctx, "m", NAMES)],
  [
    "definitions",
    ["tool_versions"],
    async (ctx) =>
      readDefinitions(ctx, (await currentMirror(await beginRequest(node.ctx))).versions),
  ],
])("reading %s takes linear work, whatever the statistics say", async (_, tables, read) => {
  const statements = await statementsOf(read);
  expect(statements).not.toEqual([]);
  for (let choice = 0; choice < 2 ** tables.length; choice++) {
    // The lock keeps autovacuum from correcting the statistics meanwhile.
    await client.query(`BEGIN; SET LOCAL jit = off; SET LOCAL session_replication_role = replica;
      LOCK ${tables.join()} IN SHARE UPDATE EXCLUSIVE MODE;
      INSERT INTO staged_tools (tool_id, epoch, listed_side_effect, catch_all, retired)
        SELECT id, epoch, 'read', catch_all, '{}' FROM tools LIMIT ${TOOLS / 2}`);
    for (const [at, table] of tables.entries()) {
      const belief = (choice >> at) & 1 ? BELIEFS.empty : BELIEFS.unseen;
      await client.query(`DELETE FROM pg_statistic WHERE starelid = '${table}'::regclass;
        UPDATE pg_class SET ${belief} WHERE oid = '${table}'::regclass`);
    }
    for (const { text, values } of statements) {
      const { rows } = await client.query(`EXPLAIN (ANALYZE, FORMAT JSON) ${text}`, values);
      expect.soft(rowsTouched(rows[0]["QUERY PLAN"][0].Plan), text).toBeLessThan(20 * TOOLS);
    }
    await client.query("ROLLBACK");
  }
});
