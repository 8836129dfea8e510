import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { traceText } from "@/cli/text/trace-text";
import { answerOf, describeFate } from "@/components/trace/fates";
import { outcomeOf as shownOutcomeOf } from "@/components/trace/outcomes";
import { groupRequests, titleOf } from "@/components/trace/requests";
import { shortfallsOf, wordExclusion } from "@/lib/access/exclusion-words";
import { asSystem, changeCatalog } from "@/lib/platform/change";
import { outcomeOf, PRINCIPAL } from "@/test/support/api";
import { startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let admin;
let backend;

beforeAll(async () => {
  node = await startTestNode();
  admin = node.admin;
  const names = ["list_refunds", "issue_refund", "close_account", "export_ledger", "void_invoice"];
  backend = await startMcpBackend(names.map((name) => ({ name })));
  await admin.addSource("b", { type: "mcp", url: backend.url });
  await admin.patchTool("b.close_account", { access: { roles: ["owner", "finance"] } });
  await admin.patchTool("b.issue_refund", { approval: true });
});
afterAll(() => node.stop().then(backend.close));

function withSettings(settings) {
  const before = Object.keys(settings).map((name) => [name, node.ctx.config[name]]);
  Object.assign(node.ctx.config, settings);
  onTestFinished(() => void Object.assign(node.ctx.config, Object.fromEntries(before)));
}

const setUser = (user, facts) => admin.ok("PUT", `tenants/tenant-a/users/${user}`, facts);
const explain = (run, tool) => admin.ok("GET", `runs/${run.id}/explain?tool=${tool}`);
const rowsOf = async (query) => (await admin.ok("GET", `runs?${query}`)).items;
const timelineOf = ({ events }) =>
  groupRequests(events)
    .slice(1)
    .map((one) => `${one.kind} ${titleOf(one)}: ${shownOutcomeOf(one.last).label}`);

test("a suspended user's search and calls keep their words and their tools", async () => {
  const run = await admin.startRun({ userId: "suspended" });
  await setUser("suspended", { suspended: true });
  await run.search("list refunds");
  const refusals = [];
  for (const tool of ["b__list_refunds", "b.close_account", "b.absent"]) {
    refusals.push((await run.call(tool)).body);
  }
  expect(refusals, "hidden and absent tools look alike").toEqual(Array(3).fill(refusals[0]));

  const trace = await run.trace();
  expect(timelineOf(trace)).toEqual([
    "search list refunds: User suspended",
    "call b.list_refunds: User suspended",
    "call b.close_account: User suspended",
    "call b.absent: User suspended",
  ]);
  expect(trace).toMatchObject({
    selected: [{ id: "b.list_refunds", version: 1 }],
    executed: [],
    notInSnapshot: [{ id: "b.close_account" }, { id: "b.absent" }],
  });
  expect(traceText(trace)).toMatch(/Not in snapshot +b.close_account, b.absent/);
  expect(await rowsOf("user=suspended&tool=b.list_refunds&stage=identify")).toMatchObject([
    { searches: 1, calls: 3, refusals: 4 },
  ]);

  const why = await explain(run, "b.list_refunds");
  expect(answerOf(why).title).toBe("It was eligible, but the run's one search was refused");
  expect(why.searches).toMatchObject([
    { query: "list refunds", fate: "refused", exclusions: [{ reason: "suspended" }] },
  ]);
  const { key } = await admin.ok("POST", "keys", { kind: "service", name: "product" });
  const forProduct = await node.as(key).ok("GET", `runs/${run.id}/trace`);
  expect(JSON.stringify(forProduct)).not.toContain("list refunds");
});

test("so do those of an expired run, over MCP too", async () => {
  withSettings({ TOOLCRIB_RUN_TTL_SECONDS: 0 });
  const run = await admin.startRun({ userId: "late" });
  expect(outcomeOf(await run.call("b.list_refunds", {}, { version: 7 }))).toBe("410 run_expired");
  const asked = [
    { name: "search_tools", arguments: { query: "refunds" } },
    { name: "execute_tool", arguments: { tool: "b.issue_refund" } },
    { name: "b__export_ledger" },
  ];
  for (const params of asked) {
    const reply = await fetch(`${node.url}/api/mcp`, {
      method: "POST",
      headers: {
        authorization: `Bearer ${run.token}`,
        "content-type": "application/json",
        accept: "application/json, text/event-stream",
      },
      body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
    });
    expect(await reply.text()).toContain("run_expired");
  }
  const trace = await run.trace();
  expect(timelineOf(trace)).toEqual([
    "call b.list_refunds: Run expired",
    "search refunds: Run expired",
    "call b.issue_refund: Run expired",
    "call b.export_ledger: Run expired",
  ]);
  expect(trace.notInSnapshot).toEqual([{ id: "b.list_refunds", version: 7 }]);
  expect((await explain(run, "b.list_refunds")).searches.map(describeFate)).toEqual([
    "The search was refused, because the run had expired.",
  ]);
});

test("a search over the rate limit is not blamed on the ranker", async () => {
  withSettings({ TOOLCRIB_RATE_LIMIT_USER: 1 });
  const run = await admin.startRun({ userId: "eager" });
  await run.search("xylophone");
  await run.search("list refunds");
  expect(await explain(run, "b.list_refunds")).toMatchObject({
    searchCount: 2,
    refusedCount: 1,
    searches: [{ fate: "nothing_relevant" }, { fate: "refused", refusal: "rate_limited" }],
  });
});

test("each search is explained by the directory as it was at that search", async () => {
  const run = await admin.startRun({ userId: "moved", roles: ["finance", "clerk", "guest"] });
  for (const roles of [["clerk"], ["guest"], ["finance"]]) {
    await setUser("moved", { roles });
    await run.search("close account");
  }
  const { searches } = await explain(run, "b.close_account");
  expect(searches.map(({ fate, exclusions = [] }) => [fate, ...shortfallsOf(exclusions)])).toEqual([
    ["ruled_out", "Needs role owner or finance, has clerk"],
    ["ruled_out", "Needs role owner or finance, has guest"],
    ["offered"],
  ]);
});

test("a key that a condition cannot find is named as the condition spells it", async () => {
  await admin.patchTool("b.export_ledger", { access: { when: 'context.teir == "gold"' } });
  await admin.patchTool("b.void_invoice", { allowIf: "context.limits[arguments.card] > 1" });
  await admin.ok("PUT", "agents/desk", {
    discoverable_tools: ["b.*", { "b.list_refunds": "input.tiket.open" }],
  });
  const request = { agent: "desk", context: { tier: "gold", limits: {} }, input: { ticket: {} } };
  const run = await admin.startRun({}, request);
  const preview = await admin.ok("POST", "snapshots/preview", { principal: PRINCIPAL, ...request });
  const expected = {
    "b.export_ledger": 'Could not be evaluated: context.teir is missing, in context.teir == "gold"',
    "b.list_refunds": "Could not be evaluated: input.tiket is missing, in input.tiket.open",
  };
  for (const [tool, words] of Object.entries(expected)) {
    expect(shortfallsOf((await explain(run, tool)).exclusions)).toEqual([words]);
    expect(shortfallsOf(preview.tools.find(({ id }) => id === tool).exclusions)).toEqual([words]);
  }

  await run.call("b.void_invoice", { card: "4242-secret" });
  await admin.patchTool("b.void_invoice", { allowIf: null, approval: "arguments.amuont > 100" });
  await run.call("b.void_invoice", { amount: 1 });
  const trace = await run.trace();
  expect(traceText(trace)).toContain("context.limits[arguments.card] is missing");
  expect(traceText(trace)).toMatch(/approval_required .* arguments.amuont is missing/);
  expect(JSON.stringify(trace)).not.toContain("4242-secret");
});

test("context that retention has erased is not taken for a missing key", async () => {
  await admin.patchTool("b.export_ledger", { access: { when: 'context.tier == "gold"' } });
  withSettings({ TOOLCRIB_RUN_TTL_SECONDS: 0 });
  const run = await admin.startRun({}, { context: { tier: "tin" } });
  await node.ctx.db.run.update({ where: { id: run.id }, data: { sealedInputs: null } });
  expect(shortfallsOf((await explain(run, "b.export_ledger")).exclusions)).toEqual([
    "Needs a rule that did not pass",
  ]);
});

test("a run's row follows its approval until the call is sent", async () => {
  const run = await admin.startRun({ userId: "waiting" });
  const states = async () => (await rowsOf("user=waiting"))[0].unusedApprovals;
  const ask = async (args) => (await run.call("b.issue_refund", args)).body.approvalId;
  const id = await ask();
  expect(await states()).toEqual(["pending"]);
  await admin.ok("POST", `approvals/${id}`, { decision: "approve" });
  expect(await states()).toEqual(["approved"]);
  await ask();
  expect(await states()).toEqual([]);
  const where = { id: await ask({ again: true }) };
  await node.ctx.db.approval.update({ where, data: { expiresAt: new Date(0) } });
  expect(await states()).toEqual(["expired"]);
});

const UNANSWERED = "The product's authorization service gave no decision, so the call was refused";

test.each([
  [
    "denies",
    () => ({ decision: false, context: { reason: "4242-secret is over the limit" } }),
    "The product's authorization service denied the call",
    undefined,
  ],
  [
    "fails",
    (_, response) => void response.writeHead(500).end("4242-secret"),
    UNANSWERED,
    "the authorization service answered with HTTP 500",
  ],
  [
    "answers something else",
    () => ({ decision: "true" }),
    UNANSWERED,
    'the authorization service sent no "decision" of true or false',
  ],
  [
    "hangs up",
    (_, response) => void response.destroy(),
    UNANSWERED,
    "the authorization service could not be reached, or hung up",
  ],
])("the trace tells that an AuthZEN decision point %s", async (userId, answer, title, reason) => {
  const product = Object.assign(await startHttpBackend(), { answer });
  onTestFinished(product.close);
  withSettings({ TOOLCRIB_AUTHZEN_URL: product.url });
  const run = await admin.startRun({ userId });
  const sent = backend.calls.length;
  const refused = await run.call("b.list_refunds", { card: "4242-secret" });
  expect([outcomeOf(refused), backend.calls.length]).toEqual(["403 not_authorized", sent]);

  const trace = await run.trace();
  const { last, detail } = groupRequests(trace.events).at(-1);
  expect(last).toMatchObject({
    stage: "authorize",
    outcome: "not_authorized",
    toolId: "b.list_refunds",
    requestId: product.requests[0].headers["x-request-id"],
  });
  expect(detail.exclusions.map(wordExclusion)).toEqual([{ title, conditions: [] }]);
  expect(detail.reason).toBe(reason);
  expect(traceText(trace)).toContain(title);
  expect(JSON.stringify([trace, refused.body, node.logs])).not.toContain("4242-secret");
  expect(await rowsOf(`user=${userId}&stage=authorize&tool=b.list_refunds`)).toHaveLength(1);
});

test("a search that found nothing only for an outage is not called irrelevant", async () => {
  const run = await admin.startRun({ userId: "outage" });
  await changeCatalog(asSystem(node.ctx), "brief", (tx) =>
    tx.db.source.update({ where: { name: "b" }, data: { health: "down" } }),
  );
  await run.search("list refunds");
  await run.search("xylophone");
  expect(timelineOf(await run.trace())).toEqual([
    "search list refunds: Backend down",
    "search xylophone: Nothing relevant",
  ]);
  expect(await rowsOf("user=outage")).toMatchObject([{ emptySearches: 2, outageSearches: 1 }]);
});
