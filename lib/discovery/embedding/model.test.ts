import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, afterEach, beforeAll, expect, onTestFinished, test } from "vitest";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { createMigratedDatabase } from "@/test/support/database";
import { startEmbeddingEndpoint } from "@/test/support/embedding-endpoint";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { idsOf, SHOP_TOOLS, searchEvent } from "@/test/support/shop-tools";
import { startTestNode } from "@/test/support/test-node";
import { DEFAULT_MODEL } from "./model";

/** It shares no word with the tool that it means. */
const BY_MEANING = "parcel whereabouts";

let database;
let backend;
let endpoint;
let node;

async function restartWith(env) {
  await node?.stop();
  endpoint.texts.length = 0;
  node = await startTestNode({ DATABASE_URL: database.url, ...env });
}
const addShop = () => node.admin.addSource("shop", { type: "mcp", url: backend.url });
const health = async () => (await node.as().send("GET", "/api/health")).body;
const discovery = async () => (await node.admin.ok("GET", "overview")).discovery;
const toolTexts = () => endpoint.texts.filter((text) => text.startsWith("track package"));

async function search(query) {
  const run = await node.admin.startRun();
  const reply = await run.search(query);
  const { detail } = await searchEvent(run);
  return { outcome: outcomeOf(reply), first: idsOf(reply)[0], ranker: detail.ranker };
}

beforeAll(async () => {
  database = await createMigratedDatabase();
  backend = await startMcpBackend(SHOP_TOOLS);
  endpoint = await startEmbeddingEndpoint();
});
afterEach(() => Object.assign(endpoint, { isDown: false, before: undefined, refuses: "" }));
afterAll(async () => {
  await node?.stop();
  endpoint.close();
  await Promise.all([backend.close(), database.drop()]);
});

test("an endpoint embeds each text once, across card edits and restarts", async () => {
  await restartWith(endpoint.env("small"));
  await addShop();
  expect(await search(BY_MEANING)).toMatchObject({ first: "shop.track_package", ranker: "hybrid" });
  expect(await health()).toMatchObject({ status: "ok", ranker: "hybrid" });
  await node.admin.patchTool("shop.track_package", { card: { phrases: ["has it shipped"] } });
  await node.admin.sync("shop");
  expect(endpoint.texts).toContain("has it shipped");
  expect(toolTexts()).toHaveLength(1);

  await restartWith(endpoint.env("small"));
  await node.admin.sync("shop");
  expect(await search(BY_MEANING)).toMatchObject({ first: "shop.track_package" });
  expect(toolTexts()).toEqual([]);
});

test("after a change of model, search answers by words until the tools are embedded again", async () => {
  await restartWith(endpoint.env("first"));
  await addShop();
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  endpoint.before = (input) => input.some((text) => text.startsWith("track package")) && released;

  await restartWith(endpoint.env("the-second"));
  await expect.poll(health, EVENTUALLY).toMatchObject({ status: "ok", ranker: "hybrid" });
  expect(await search("track the package")).toMatchObject({ first: "shop.track_package" });
  expect(await search(BY_MEANING)).toMatchObject({ outcome: "200 no_relevant_tool" });
  expect(await discovery()).toMatchObject({ model: "the-second", pending: SHOP_TOOLS.length });

  release();
  await expect.poll(discovery, EVENTUALLY).toMatchObject({ pending: 0 });
  expect(await search(BY_MEANING)).toMatchObject({ first: "shop.track_package" });
});

test("an endpoint that fails shows in health and in the trace, and is used again once it answers", async () => {
  await restartWith(endpoint.env("small"));
  await addShop();
  const cutInsideAnEmoji = `${BY_MEANING} ${"😀".repeat(900)}`;
  expect(await search(cutInsideAnEmoji)).toMatchObject({ ranker: "hybrid" });

  endpoint.isDown = true;
  expect(await search("void it")).toMatchObject({ first: "shop.void_invoice", ranker: "lexical" });
  expect(await health()).toMatchObject({ status: "degraded", ranker: "lexical" });
  expect((await discovery()).reason).toContain("HTTP 503");

  endpoint.isDown = false;
  await expect.poll(health, EVENTUALLY).toMatchObject({ status: "ok", ranker: "hybrid" });
  expect(await search(BY_MEANING)).toMatchObject({ first: "shop.track_package", ranker: "hybrid" });
});

test("a tenant that floods the endpoint, or asks what it refuses, costs others nothing", async () => {
  await restartWith(endpoint.env("small"));
  await addShop();
  const noisy = await node.admin.startRun({ tenantId: "noisy" });
  let release;
  const released = new Promise((resolve) => {
    release = resolve;
  });
  endpoint.before = (input) => input[0].includes("noise") && released;
  const long = (at) => `void it ${at} ${"noise ".repeat(300)}`;
  const flood = Array.from({ length: 40 }, (_, at) => noisy.search(long(at)));
  expect(outcomeOf(await Promise.race(flood))).toBe("200 ok");
  expect((await searchEvent(noisy)).detail).toMatchObject({ ranker: "lexical", modelBusy: true });
  expect(await search(BY_MEANING)).toMatchObject({ first: "shop.track_package", ranker: "hybrid" });

  endpoint.refuses = "noise";
  release();
  expect(new Set((await Promise.all(flood)).map(outcomeOf))).toEqual(new Set(["200 ok"]));
  expect(await health()).toMatchObject({ status: "ok", ranker: "hybrid" });
  expect(node.logs.filter((line) => line.includes("is unavailable"))).toEqual([]);
});

test.each(["HTTP", "MCP"])(
  "a search over %s stops waiting once its caller has left",
  async (via) => {
    await restartWith(endpoint.env("small"));
    const run = await node.admin.startRun();
    const caller = new AbortController();
    endpoint.before = () => new Promise(() => caller.abort());
    const asked = { query: "void the invoice" };
    const params = { name: "search_tools", arguments: asked };
    const [path, body] =
      via === "HTTP"
        ? [`v1/runs/${run.id}/search`, asked]
        : ["mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params }];
    const sent = fetch(`${node.url}/api/${path}`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${run.token}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify(body),
      signal: caller.signal,
    });
    await expect(sent.then((response) => response.text())).rejects.toThrow("aborted");
    expect(await searchEvent(run)).toMatchObject({ outcome: "cancelled" });
  },
);

test("a model folder with no model in it leaves sync and search working, and says so", async () => {
  const folder = mkdtempSync(path.join(tmpdir(), "toolcrib-model-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  await restartWith({ TOOLCRIB_EMBEDDING_MODEL: folder });
  await addShop();
  expect(await health()).toMatchObject({ status: "degraded", ranker: "lexical" });
  expect((await discovery()).reason).toContain(folder);
  expect(await search("void it")).toMatchObject({ first: "shop.void_invoice", ranker: "lexical" });
});

test("the default model finds tools by meaning, minds intent and declines what is off topic", async () => {
  await restartWith({ TOOLCRIB_EMBEDDING_MODEL: DEFAULT_MODEL });
  await addShop();
  expect(await discovery()).toMatchObject({ status: "ok", ranker: "hybrid", pending: 0 });
  const run = await node.admin.startRun();
  const expected = {
    "where is my parcel": "shop.track_package",
    "give them their money back": "shop.issue_refund",
    "show the last refund": "shop.list_refunds",
    "draft a cancellation message": "shop.draft_message",
    "how tall is Mount Everest": undefined,
  };
  for (const [query, id] of Object.entries(expected)) {
    expect(idsOf(await run.search(query))[0], query).toBe(id);
  }
}, 180_000);
