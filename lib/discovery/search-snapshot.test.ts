import { afterAll, afterEach, beforeAll, describe, expect, test, vi } from "vitest";
import { outcomeOf } from "@/test/support/api";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { idsOf, SHOP_TOOLS, searchEvent } from "@/test/support/shop-tools";
import { startTestNode } from "@/test/support/test-node";
import { liveIndex } from "./live/live-index";

let node;
let backend;
let run;
const patched = new Set<string>();

function patch(name, change) {
  patched.add(`shop.${name}`);
  return node.admin.patchTool(`shop.${name}`, change);
}
const first = async (query, more = {}) => idsOf(await run.search(query, more))[0];

beforeAll(async () => {
  node = await startTestNode();
  backend = await startMcpBackend(SHOP_TOOLS);
  await node.admin.addSource("shop", { type: "mcp", url: backend.url });
  run = await node.admin.startRun();
});
afterEach(async () => {
  vi.restoreAllMocks();
  for (const id of patched) await node.admin.patchTool(id, { card: null, access: null });
  patched.clear();
});
afterAll(() => node.stop().then(backend.close));

test.each([
  ["show the last refund", "list_refunds"],
  ["refund the payment", "issue_refund"],
  ["draft a cancellation message", "draft_message"],
  ["cancel the subscription", "cancel_subscription"],
  ["was the subscription cancelled?", "get_subscription"],
  ["shop.void_invoice", "void_invoice"],
])("%s finds %s first", async (query, name) => {
  expect(await first(query)).toBe(`shop.${name}`);
});

test("a request with several parts gets a tool for each, though one part has many matches", async () => {
  const query = "List the overdue invoices, then track the package and create a coupon";
  expect(idsOf(await run.search(query, { limit: 3 })).sort()).toEqual([
    "shop.create_coupon",
    "shop.listOverdueInvoices",
    "shop.track_package",
  ]);
});

test("an off-topic request is declined, with what was searched and no names", async () => {
  const own = await node.admin.startRun();
  const { body } = await own.search("get the weather forecast for Lisbon", { state: "rainy" });
  expect(body).toEqual({
    status: "no_relevant_tool",
    tools: [],
    terms: ["get", "weather", "forecast", "lisbon"],
    filters: { state: "rainy" },
    snapshotId: own.snapshotId,
  });
  const { outcome, detail } = await searchEvent(own);
  expect(outcome).toBe("no_relevant_tool");
  expect(detail.relevance).toBeLessThan(1);
});

test("the trace has each candidate's score by signal", async () => {
  const own = await node.admin.startRun();
  const found = idsOf(await own.search("show the last refund"));
  const { detail } = await searchEvent(own);
  expect(detail).toMatchObject({ ranker: "lexical", searched: SHOP_TOOLS.length });
  expect(detail.candidates.map(({ id }) => id)).toEqual(found);
  for (const { score, signals } of detail.candidates) {
    expect(Object.values<number>(signals).reduce((a, b) => a + b)).toBeCloseTo(score);
  }
  const write = detail.candidates.find(({ id }) => id === "shop.issue_refund");
  expect(write.signals.intent).toBeLessThan(0);
});

test("maxTokens drops whole tools from the end, and keeps one", async () => {
  const own = await node.admin.startRun();
  const all = idsOf(await own.search("invoice"));
  const { tokens } = (await searchEvent(own)).detail;
  const within = async (maxTokens) => idsOf(await own.search("invoice", { maxTokens }));
  expect(all).toHaveLength(3);
  expect(await within(tokens)).toEqual(all);
  expect(await within(tokens - 1)).toEqual(all.slice(0, 2));
  expect(await within(1)).toEqual(all.slice(0, 1));
});

describe("a card", () => {
  test.each([
    ["job", "Make amends for a blunder", "amends for our blunder"],
    ["phrases", ["give them their money back"], "they want their money back"],
    ["synonyms", ["reimburse"], "reimburse them"],
    ["entities", ["overcharge"], "an overcharge"],
  ])("attracts by its %s, from the next search on", async (field, value, query) => {
    expect(await first(query)).not.toBe("shop.issue_refund");
    await patch("issue_refund", { card: { [field]: value } });
    expect(await first(query)).toBe("shop.issue_refund");
  });

  test("repels by notFor, and only the requests that it names", async () => {
    expect(await first("send an invoice reminder")).toBe("shop.send_invoice");
    await patch("send_invoice", { card: { notFor: ["sending a reminder"] } });
    expect(await first("send an invoice reminder")).not.toBe("shop.send_invoice");
    expect(await first("send an invoice")).toBe("shop.send_invoice");
  });

  test("brings in its useInstead, unless the user may not see that tool", async () => {
    const query = "refund as a goodwill gesture";
    expect(idsOf(await run.search(query))).not.toContain("shop.create_coupon");
    const card = { notFor: ["a goodwill gesture"], useInstead: ["shop.create_coupon"] };
    await patch("issue_refund", { card });
    expect(await first(query)).toBe("shop.create_coupon");
    expect(await first("refund the payment")).toBe("shop.issue_refund");

    await patch("create_coupon", { access: { roles: ["marketing"] } });
    expect(JSON.stringify((await run.search(query)).body)).not.toContain("coupon");
  });

  test("filters by domain, in any letter case", async () => {
    await patch("void_invoice", { card: { domain: "Ledger" } });
    expect(idsOf(await run.search("invoice", { domain: "ledger" }))).toEqual(["shop.void_invoice"]);
    expect((await run.search("invoice", { domain: "other" })).body).toMatchObject({
      status: "no_relevant_tool",
      filters: { domain: "other" },
    });
  });

  test("ranks by state, and filters out no tool for it", async () => {
    await patch("void_invoice", { card: { preconditions: ["The invoice is unpaid"] } });
    await patch("issue_refund", { card: { preconditions: ["The invoice is paid"] } });
    const query = "void the invoice or refund it";
    const unpaid = idsOf(await run.search(query, { state: "not paid yet" }));
    const paid = idsOf(await run.search(query, { state: "paid" }));
    expect([unpaid[0], paid[0]]).toEqual(["shop.void_invoice", "shop.issue_refund"]);
    expect(paid.toSorted()).toEqual(unpaid.toSorted());
  });

  test("edit indexes that one tool again, and no other", async () => {
    await run.search("invoice");
    const before = [...liveIndex(node.ctx).index.tools];
    await patch("void_invoice", { card: { synonyms: ["annul"] } });
    expect(await first("annul")).toBe("shop.void_invoice");
    const after = liveIndex(node.ctx).index.tools;
    expect(after.filter((tool) => !before.includes(tool)).map((tool) => tool?.id)).toEqual([
      "shop.void_invoice",
    ]);
    expect(after).toHaveLength(before.length);
  });
});

test("only when no ranker works, an agent gets its fallback tools, or else discovery_unavailable", async () => {
  await node.admin.ok("PUT", "agents/clerk", {
    discoverable_tools: ["shop.cancel*"],
    fallback_tools: ["shop.list_refunds"],
  });
  const clerk = await node.admin.startRun({}, { agent: "clerk" });
  expect(idsOf(await run.search("list refunds"))).toContain("shop.list_refunds");
  const healthy = await node.admin.startRun({}, { agent: "clerk" });
  for (const query of ["list refunds", "shop.list_refunds"]) {
    expect(idsOf(await healthy.search(query))).not.toContain("shop.list_refunds");
  }
  await healthy.trace();
  const why = await node.admin.ok("GET", `runs/${healthy.id}/explain?tool=shop.list_refunds`);
  expect(why.searches.map(({ fate }) => fate)).toEqual(["fallback_only", "fallback_only"]);
  vi.spyOn(console, "error").mockImplementation(() => {});
  vi.spyOn(liveIndex(node.ctx).index.words.terms, "get").mockImplementation(() => {
    throw new Error("the index is broken");
  });
  const reply = await clerk.search("cancel the subscription");
  expect([outcomeOf(reply), idsOf(reply)]).toEqual(["200 fallback", ["shop.list_refunds"]]);
  expect(await searchEvent(clerk)).toMatchObject({ outcome: "fallback", failed: true });
  expect(outcomeOf(await run.search("cancel it"))).toBe("503 discovery_unavailable");
});
