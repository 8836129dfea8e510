import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, test } from "vitest";
import { sha256 } from "@/lib/platform/json";
import { openPlatform, type Platform } from "@/lib/platform/platform";
import { beginRequest } from "@/lib/platform/request";
import { startEmbeddingEndpoint } from "@/test/support/embedding-endpoint";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { SHOP_TOOLS } from "@/test/support/shop-tools";
import { startTestNode, type TestNode } from "@/test/support/test-node";
import { discoveryHealth } from "../discovery-health";
import { makeSearchable } from "../make-searchable";
import { rankTools } from "../rank-tools";
import { READER } from "../ranking/document";
import { liveIndex } from "./live-index";

const QUERIES = ["whereabouts of my parcel", "give them their money back", "list overdue invoices"];

let node: TestNode;
let endpoint: Awaited<ReturnType<typeof startEmbeddingEndpoint>>;
let before: unknown;

async function rankings(ctx: Platform) {
  const request = await beginRequest(ctx);
  const all = await Promise.all(QUERIES.map((query) => rankTools(request, { query, limit: 20 })));
  return all.map(({ candidates, ...ranking }) => ({
    ...ranking,
    candidates: candidates.map(({ version, ...scored }) => ({ id: version.tool.id, ...scored })),
  }));
}

/** Another node's memory over the same database. It indexes nothing until it is asked to. */
async function afresh<Result>(work: (ctx: Platform) => Promise<Result>): Promise<Result> {
  const ctx = await openPlatform(node.ctx.config, node.ctx.log);
  return work(ctx).finally(ctx.close);
}

const withModel = (ctx: Platform) => liveIndex(ctx).model.firstAttempt.then(() => rankings(ctx));
const sql = (text: string) => node.ctx.pool.query(text);

/** Swaps two words of every stored definition; doing it again mends them. */
const swapDefinitions = () =>
  sql(`UPDATE tool_versions SET definition =
         replace(replace(replace(definition, 'invoice', '§'), 'teapot', 'invoice'), '§', 'teapot')`);

beforeAll(async () => {
  endpoint = await startEmbeddingEndpoint();
  node = await startTestNode(endpoint.env("small"));
  const backend = await startMcpBackend(SHOP_TOOLS);
  await node.admin.addSource("shop", { type: "mcp", url: backend.url }).finally(backend.close);
  const card = { domain: "shop", phrases: ["give them their money back"], notFor: ["an invoice"] };
  await node.admin.patchTool("shop.issue_refund", { card });
  await makeSearchable(node.ctx);
  before = await rankings(node.ctx);
});
afterAll(() => node.stop().then(endpoint.close));

test("a node that starts ranks as the others do, without reading a definition", async () => {
  expect(before).toMatchObject(QUERIES.map(() => ({ ranker: "hybrid", isRelevant: true })));
  await swapDefinitions();
  expect(await afresh(withModel).finally(swapDefinitions)).toEqual(before);
});

test("tools indexed before the model was ready get their stored vectors by the next search", async () => {
  let letLoad = (): void => {};
  const loading = new Promise<void>((resolve) => {
    letLoad = resolve;
  });
  endpoint.before = () => loading;
  await afresh(async (ctx) => {
    expect(await rankings(ctx)).toMatchObject(QUERIES.map(() => ({ ranker: "lexical" })));
    expect(discoveryHealth(ctx).pending).toBe(SHOP_TOOLS.length);
    // Leaves the search to find the vectors by itself.
    liveIndex(ctx).embedInBackground = () => {};
    letLoad();
    expect(await withModel(ctx)).toEqual(before);
  });
});

test.each([
  ["were deleted", "DELETE FROM wordings"],
  ["are another release's", "UPDATE wordings SET reader = 'earlier', wording = '{}'"],
])("wordings that %s are derived and stored again", async (_, damage) => {
  await sql(damage);
  expect(await afresh(withModel)).toEqual(before);
  expect(await node.ctx.db.wording.count({ where: { reader: READER } })).toBe(SHOP_TOOLS.length);
});

test("the words of a damaged definition are gone once it is mended", async () => {
  await sql("DELETE FROM wordings");
  await swapDefinitions();
  expect(await afresh(withModel).finally(swapDefinitions)).not.toEqual(before);
  expect(await afresh(withModel)).toEqual(before);
});

test("READER names the code that derives a wording: after changing that code, set it anew", () => {
  const code = ["parameters", "short-forms", "wording", "words"].map(
    (name) => `lib/discovery/ranking/${name}.ts`,
  );
  const stemmer = JSON.parse(readFileSync("node_modules/porter2/package.json", "utf8")).version;
  const source = code.map((file) => readFileSync(file, "utf8").replace(/\s+/g, " ")).join();
  expect(READER.split(" ")[0]).toBe(sha256(`${stemmer} ${source}`).slice(0, 12));
});
