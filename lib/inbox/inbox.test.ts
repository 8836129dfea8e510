import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { beginRequest } from "@/lib/platform/request";
import { startRun } from "@/lib/runs/start-run";
import { flushTraces } from "@/lib/traces/buffer";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";
import { tendInbox } from "./fill-inbox";

const TOOLS = {
  issue_refund: "Refund a payment to a customer",
  list_refunds: "List the refunds of a customer",
  send_invoice: "Send an invoice by e-mail",
  void_invoice: "Void an invoice",
};

let node;
let backend;

beforeAll(async () => {
  node = await startTestNode();
  backend = await startMcpBackend(
    Object.entries(TOOLS).map(([name, description]) => ({
      name,
      description,
      handler: ({ fail }) => ({ content: [], isError: Boolean(fail) }),
    })),
  );
  await node.admin.addSource("b", { type: "mcp", url: backend.url });
});
afterAll(() => node.stop().then(backend.close));

beforeEach(async () => {
  await flushTraces(node.ctx);
  await sql("DELETE FROM trace_events; DELETE FROM inbox_sightings; DELETE FROM inbox_decisions");
  for (const name of Object.keys(TOOLS)) await node.admin.patchTool(`b.${name}`, { card: null });
});

const sql = (text) => node.ctx.pool.query(text);
const inbox = async (kind) => (await node.admin.ok("GET", `inbox?kind=${kind}`)).items;
const wordings = async (kind) => (await inbox(kind)).map((item) => item.examples[0].query).sort();
const accept = (items, more = {}) => node.admin.send("POST", "inbox/accept", { items, ...more });
const stored = (id) => node.ctx.db.tool.findUniqueOrThrow({ where: { id } });

/** One run. A step that starts with `b.` is a call, and any other a search. */
async function act(steps, principal = {}) {
  const run = await node.admin.startRun(principal);
  let found = [];
  for (const step of steps) {
    if (step.startsWith("b.")) await run.call(step);
    else found = (await run.search(step)).body.tools.map((tool) => tool.id);
  }
  return { ...run, found };
}

test("a query that is cut within a character does no harm, nor one that was stored so", async () => {
  const start = "zq ".repeat(666).padEnd(1999, "z");
  await act([`${start}😀`]);
  expect(await wordings("missed")).toEqual([start]);

  const sealedQuery = node.ctx.keyring.data.seal(`${start}\ud83d`);
  const run = await act(["order pizza"]);
  await flushTraces(node.ctx);
  await node.ctx.db.traceEvent.updateMany({
    where: { runId: run.id, stage: "search" },
    data: { sealedQuery },
  });
  expect(await wordings("missed")).toEqual([start, `${start}\ufffd`]);
});

test("missed searches are grouped by wording, and lead to their traces", async () => {
  await act(["Book a flight"]);
  await act(["order pizza"]);
  const last = await act(["  book a  FLIGHT?"], { tenantId: "tenant-b" });
  const [flight, pizza] = await inbox("missed");
  expect(flight).toMatchObject({ searches: 2, tenants: 2, foundNothing: 2 });
  expect(pizza).toMatchObject({ searches: 1, examples: [{ query: "order pizza" }] });
  const { requestId } = (await last.trace()).events.find(({ stage }) => stage === "search");
  expect(flight.examples[0]).toMatchObject({ runId: last.id, requestId });

  const first = await node.admin.ok("GET", "inbox?limit=1");
  const second = await node.admin.ok("GET", `inbox?limit=1&cursor=${first.nextCursor}`);
  expect(first.counts).toEqual({ missed: 2, phrase: 0, confusion: 0 });
  expect([second.items[0].id, second.nextCursor]).toEqual([pizza.id, undefined]);
});

test("a search counts as unused once the agent has had its time, and a late call undoes that", async () => {
  const run = await act(["void an invoice"]);
  expect(await inbox("missed")).toEqual([]);
  await sql("UPDATE trace_events SET at = at - interval '2 minutes'");
  expect(await inbox("missed")).toMatchObject([{ foundNothing: 0, firstId: "b.void_invoice" }]);
  await run.call("b.void_invoice");
  expect(await inbox("missed")).toEqual([]);
  expect(await inbox("phrase")).toMatchObject([{ calledId: "b.void_invoice", rank: 1 }]);
});

test("fetching a schema is no lesson, and the search that listed the tool gets the credit", async () => {
  const run = await node.admin.startRun({}, { limits: { schemas: 1 } });
  const [{ id }] = (await run.search("refunds of a customer")).body.more;
  await run.search(id);
  await run.call(id);
  await run.search("b.send_invoice");
  await run.search("b.void_invoice");
  expect(await inbox("missed")).toEqual([]);
  expect(await inbox("phrase")).toMatchObject([
    { calledId: id, rank: 2, examples: [{ query: "refunds of a customer" }] },
  ]);
});

test("a failed call and an operator's own runs teach nothing", async () => {
  await (await act(["void an invoice"])).call("b.void_invoice", { fail: true });
  for (const kind of ["playground", "eval"] as const) {
    const run = await startRun(await beginRequest(node.ctx), { principal: PRINCIPAL }, kind);
    await node.as(run.token).ok("POST", `runs/${run.id}/search`, { query: "book a flight" });
  }
  const { counts } = await node.admin.ok("GET", "inbox");
  expect(counts).toEqual({ missed: 0, phrase: 0, confusion: 0 });
});

test("a reworded miss is proposed, and only accepting it mends the next search", async () => {
  await act(["zap the chit for Acme", "void an invoice", "b.void_invoice"]);
  const [proposal] = await inbox("phrase");
  expect(proposal).toMatchObject({ calledId: "b.void_invoice", rank: null });
  const lesson = { id: proposal.id, toolId: proposal.calledId, phrases: ["zap the chit"] };
  const draft = (await accept([lesson], { dryRun: true })).body.tools;
  expect(draft).toEqual({ "b.void_invoice": { card: { phrases: ["zap the chit"] } } });
  expect((await act(["zap the chit for Acme"])).found).toEqual([]);

  expect((await accept([lesson])).body.added).toBe(1);
  expect((await act(["zap the chit for Acme", "b.void_invoice"])).found).toEqual([
    "b.void_invoice",
  ]);
  expect(await wordings("missed")).toEqual([]);
  expect(await wordings("phrase")).toEqual(["void an invoice"]);
});

test("a miss can be attached to any tool, and comes back if it misses again", async () => {
  await act(["order pizza"]);
  const [{ id }] = await inbox("missed");
  await accept([{ id, toolId: "b.send_invoice", phrases: "mail the bill" }]);
  expect(await inbox("missed")).toEqual([]);
  await act(["order pizza"]);
  expect(await inbox("missed")).toMatchObject([{ id, searches: 1 }]);
});

test("accepting in bulk gives each card one revision, keeps its other lines, and is audited", async () => {
  const card = { job: "Void", phrases: ["Void an invoice."] };
  const { cardRevision } = await node.admin.patchTool("b.void_invoice", { card });
  for (const query of ["void an invoice", "void this invoice", "void the old invoice"]) {
    await act([query, "b.void_invoice"]);
  }
  const items = (await inbox("phrase")).map(({ id, calledId, examples }) => ({
    id,
    toolId: calledId,
    phrases: [examples[0].query],
  }));
  expect((await accept(items)).body.added).toBe(2);
  expect((await accept(items)).body.added).toBe(0);
  expect(await stored("b.void_invoice")).toMatchObject({
    cardRevision: cardRevision + 1,
    card: { job: "Void", phrases: [...card.phrases, "void the old invoice", "void this invoice"] },
  });
  const entry = await node.ctx.db.auditEntry.findFirst({ orderBy: { id: "desc" } });
  expect(entry).toMatchObject({
    action: "inbox.accept",
    after: { phrases: ["void this invoice"] },
  });
});

test("one bad item saves nothing", async () => {
  await act(["order pizza"]);
  const [{ id }] = await inbox("missed");
  const phrases = Array.from({ length: 500 }, (_, at) => `line ${at}`);
  await node.admin.patchTool("b.send_invoice", { card: { phrases } });
  const good = { id, toolId: "b.void_invoice", phrases: ["scrap it"] };
  const refusals = [
    [{ toolId: "b.send_invoice" }, "400 invalid_request"],
    [{ phrases: ["x".repeat(1001)] }, "400 invalid_request"],
    [{ phrases: [] }, "400 invalid_request"],
    [{ toolId: "b.nope" }, "404 not_found"],
    [{ useInstead: ["b.nope"] }, "404 not_found"],
    [{ id: "missed_0" }, "404 not_found"],
  ] as const;
  for (const [fault, outcome] of refusals) {
    expect(outcomeOf(await accept([good, { ...good, ...fault }]))).toBe(outcome);
  }
  expect((await stored("b.void_invoice")).card).toBeNull();
  expect(await inbox("missed")).toHaveLength(1);
});

test("two tools confused twice are listed, and a redirect puts the called one first", async () => {
  const query = "refund a payment status";
  expect((await act([query, "b.list_refunds"])).found[0]).toBe("b.issue_refund");
  expect(await inbox("confusion")).toEqual([]);
  await act([query, "b.list_refunds"]);
  const [{ id, firstId, calledId, searches }] = await inbox("confusion");
  expect([firstId, calledId, searches]).toEqual(["b.issue_refund", "b.list_refunds", 2]);
  await accept([{ id, toolId: firstId, notFor: [query], useInstead: [calledId] }]);
  expect(await inbox("confusion")).toEqual([]);
  expect((await act([query])).found[0]).toBe("b.list_refunds");
});

test("a dismissed item stays away when it is searched again, until it is restored", async () => {
  await act(["order pizza"]);
  const ids = (await inbox("missed")).map(({ id }) => id);
  await node.admin.ok("POST", "inbox/dismiss", { ids });
  await act(["order pizza"]);
  expect(await inbox("missed")).toEqual([]);
  await node.admin.ok("POST", "inbox/restore", { ids });
  expect(await inbox("missed")).toMatchObject([{ searches: 2 }]);
});

test("query text is stored nowhere in the clear, and leaves the inbox when it expires", async () => {
  await act(["quokka ledger", "void an invoice", "b.void_invoice"]);
  await node.admin.ok("POST", "inbox/dismiss", { ids: [(await inbox("missed"))[0].id] });
  expect(await wordings("phrase")).toContain("quokka ledger");
  const { rows } = await sql("SELECT tablename FROM pg_tables WHERE schemaname = 'public'");
  for (const { tablename } of rows) {
    const holding = await sql(`SELECT 1 FROM "${tablename}" t WHERE t::text ILIKE '%quokka%'`);
    expect(holding.rowCount, tablename).toBe(0);
  }

  await sql(`UPDATE trace_events SET at = at - interval '8 days';
    UPDATE inbox_sightings SET at = at - interval '8 days'`);
  expect(await inbox("phrase")).toEqual([]);
  await tendInbox(node.ctx);
  expect(await node.ctx.db.inboxSighting.count()).toBe(0);
});

test("an owner has the items that are about their sources alone", async () => {
  await node.admin.addSource("c", { type: "mcp", url: backend.url, tools: ["list_refunds"] });
  onTestFinished(() => node.admin.ok("DELETE", "sources/c"));
  const made = { kind: "admin", name: "Team", sources: ["c"] };
  const owner = node.as((await node.admin.ok("POST", "keys", made)).key);
  for (const _ of ["once", "twice"]) {
    const run = await act(["refund a payment status"]);
    await run.call("c.list_refunds");
  }
  await act(["order pizza"]);
  await act(["void an invoice", "b.void_invoice"]);

  const { counts, total, items } = await owner.ok("GET", "inbox?kind=phrase");
  expect({ counts, total }).toEqual({ counts: { missed: 0, phrase: 1, confusion: 0 }, total: 1 });
  expect(items).toMatchObject([{ calledId: "c.list_refunds", firstId: null, searches: 2 }]);
  const [[ofBoth], [ofNone]] = [await inbox("confusion"), await inbox("missed")];
  expect(ofBoth).toMatchObject({ firstId: "b.issue_refund", calledId: "c.list_refunds" });
  for (const { id } of [ofBoth, ofNone]) {
    const reply = await owner.send("POST", "inbox/dismiss", { ids: [items[0].id, id] });
    expect(outcomeOf(reply)).toBe("403 forbidden");
  }
  expect((await owner.ok("GET", "inbox?kind=phrase")).total).toBe(1);
});

test("a backlog of several batches is read to its end, and each search counted once", async () => {
  await act(["order pizza"]);
  await flushTraces(node.ctx);
  await sql(`INSERT INTO trace_events (run_id, request_id, at, stage, outcome, failed, duration_ms, detail)
    SELECT 'other', n, now() - interval '1 hour', 'identify', 'ok', false, 0, '{}'
    FROM generate_series(1, 11000) AS n`);
  await act(["order pizza"]);
  await tendInbox(node.ctx);
  expect(await inbox("missed")).toMatchObject([{ searches: 2 }]);
});
