import { afterAll, beforeAll, expect, test } from "vitest";
import { queueEval } from "@/lib/datasets/queue-eval";
import { asSystem } from "@/lib/platform/change";
import { beginRequest } from "@/lib/platform/request";
import { EVENTUALLY, outcomeOf } from "@/test/support/api";
import { failuresOf, GATE_TOOLS, gateCase, runGate } from "@/test/support/gate";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";
import { runEval } from "./run-eval";

let node;
let backend;

beforeAll(async () => {
  backend = await startMcpBackend(GATE_TOOLS);
  node = await startTestNode({ TOOLCRIB_RATE_LIMIT_USER: "1" });
  await node.admin.addSource("shop", { type: "mcp", url: backend.url });
  await node.admin.patchTool("shop.void_invoice", { access: { roles: ["finance"] } });
  await node.admin.patchTool("shop.issue_refund", {
    allowIf: "arguments.cents <= 900",
    approval: "arguments.cents > 500",
  });
});
afterAll(async () => {
  await node.stop();
  await backend.close();
});

const TRACK = gateCase("where is my package", { acceptable: ["shop.track_package"] });
const MISS = gateCase("create a coupon", { acceptable: ["shop.track_package"] });
const refund = (cents, more) =>
  gateCase(`refund ${cents}`, {
    call: { tool: "shop.issue_refund", arguments: { id: "p1", cents }, ...more },
  });

test("a minimal request measures two stages and skips four, each with its reason", async () => {
  const report = await runGate(node, [TRACK]);
  expect(report.passed).toBe(true);
  expect(report.stages.map(({ stage, status, reason }) => [stage, status, reason])).toEqual([
    ["integrity", "passed", undefined],
    ["discovery", "passed", undefined],
    ["selection", "skipped", expect.stringContaining("TOOLCRIB_EVAL_MODEL")],
    ["arguments", "skipped", expect.stringContaining("TOOLCRIB_EVAL_MODEL")],
    ["authorization", "skipped", "No case gives a call."],
    ["outcome", "skipped", "No call gives an outcome."],
  ]);
  expect(report.discovery.metrics).toMatchObject({ recall: 1, ndcg: 1, unauthorized: 0 });
  const trace = await node.admin.ok("GET", `runs/${report.discovery.results[0].runId}/trace`);
  expect(trace.run.kind).toBe("eval");
  expect(trace.candidates[0].id).toBe("shop.track_package");
});

test("without wait it answers 202, and a job fills in the report", async () => {
  const reply = await node.admin.send("POST", "evals", { cases: [TRACK] });
  expect([outcomeOf(reply), reply.body.passed]).toEqual(["202 queued", false]);
  await expect
    .poll(() => node.admin.ok("GET", `evals/${reply.body.id}`), EVENTUALLY)
    .toMatchObject({ status: "done", passed: true, casesDone: 1 });
});

test("recall must reach 0.9 unless another threshold is set", async () => {
  const report = await runGate(node, [TRACK, MISS]);
  expect(report.passed).toBe(false);
  expect(report.discovery.reason).toBe("Recall: 0.500, and must be at least 0.900.");
  expect(failuresOf(report.discovery)[0]).toMatch(
    /^Expected shop.track_package; got shop.create_c/,
  );
  expect((await runGate(node, [TRACK, MISS], { thresholds: { recall: 0.5 } })).passed).toBe(true);
  const strict = await runGate(node, [TRACK], { thresholds: { tokens: 1, required: ["outcome"] } });
  expect(strict.chain).toMatchObject({ discovery: "failed", outcome: "failed" });
});

test("one unauthorized candidate fails the gate, whatever the thresholds", async () => {
  const hidden = gateCase("void an invoice", { forbidden: ["shop.void_invoice"] });
  expect((await runGate(node, [TRACK, hidden])).passed).toBe(true);
  const leaked = { ...hidden, principal: { ...hidden.principal, roles: ["finance"] } };
  const report = await runGate(node, [TRACK, leaked], { thresholds: { recall: 0 } });
  expect(report.passed).toBe(false);
  expect(failuresOf(report.discovery)).toEqual(["Forbidden, yet offered: shop.void_invoice."]);
});

test("an agent's direct tools count as offered", async () => {
  await node.admin.ok("PUT", "agents/tracker", { tools: ["shop.track_package"] });
  const forbidden = gateCase("hello", { agent: "tracker", forbidden: ["shop.track_package"] });
  const { discovery } = await runGate(node, [{ ...TRACK, agent: "tracker" }, forbidden]);
  expect(discovery.metrics).toMatchObject({ recall: 1, unauthorized: 1 });
});

test("each kind of miss says why", async () => {
  const { discovery } = await runGate(node, [
    gateCase("void an invoice", { acceptable: ["shop.void_invoice"] }),
    gateCase("create a coupon", { avoid: ["shop.create_coupon"] }),
    gateCase("create a coupon", { noTool: true }),
    gateCase("zebra quantum", { noTool: true }),
    gateCase("anything", { forbidden: ["shop.void_invoic", "void_invoice"] }),
    { ...TRACK, agent: "nobody" },
  ]);
  expect(failuresOf(discovery)).toEqual([
    "shop.void_invoice is not in this user's snapshot: its own rule is not met (roles: finance).",
    "The hard negative shop.create_coupon ranked first.",
    expect.stringMatching(/^Expected no tool; got shop.create_coupon/),
    expect.stringMatching(/^(There is no tool "\S+"\. Did you mean "shop.void_invoice"\? ?){2}$/),
    'There is no agent "nobody". Create it first.',
  ]);
  expect(discovery.metrics).toMatchObject({ abstention: 0.5, hardNegatives: 1, errors: 2 });
});

test("decisions send nothing, raise no approval and use no rate limit", async () => {
  await node.admin.ok("PUT", "tenants/tenant-a/users/gone", { suspended: true });
  const report = await runGate(node, [
    refund(100, {}),
    refund(600, { decision: "approval_required" }),
    refund(901, { decision: "not_authorized" }),
    refund("all", { decision: "invalid_arguments" }),
    gateCase("void", { call: { tool: "shop.void_invoice", decision: "tool_not_found" } }),
    {
      ...refund(1, { decision: "not_authorized" }),
      principal: { tenantId: "tenant-a", userId: "gone" },
    },
    refund(700, { outcome: {} }),
    refund(902, {}),
  ]);
  expect(failuresOf(report.authorization)).toEqual([
    "Expected allowed; got approval_required. Approval is asked for by the tool's own setting.",
    expect.stringMatching(/^Expected allowed; got not_authorized. .*allowIf.*cents <= 900/),
  ]);
  expect(report.chain).toMatchObject({ authorization: "failed", outcome: "skipped" });
  expect(backend.calls).toEqual([]);
  expect((await node.admin.ok("GET", "approvals")).total).toBe(0);
});

test("a case that a policy fails names the policy", async () => {
  const policy = { tools: ["shop.*"], approval: true, allowIf: "arguments.cents != 2" };
  await node.admin.ok("PUT", "policies/careful", policy);
  const { authorization } = await runGate(node, [refund(1, {}), refund(2, {})]);
  await node.admin.ok("DELETE", "policies/careful");
  expect(failuresOf(authorization)).toEqual([
    expect.stringMatching(/approval_required.*the policy careful/),
    expect.stringMatching(/not_authorized.*the policy careful/),
  ]);
});

test("calls that opt in are sent once and checked, outside the user's rate limit", async () => {
  const { outcome } = await runGate(node, [
    refund(1, { outcome: { result: { cents: 1 }, contains: "p1" } }),
    refund(2, { outcome: { result: { cents: 3 }, contains: "p2" } }),
    refund(3, { outcome: { status: "tool_error" } }),
  ]);
  expect(failuresOf(outcome)).toEqual([
    'result.cents is 2; expected 3. The result does not contain "p2".',
    expect.stringMatching(/^Expected tool_error; got ok/),
  ]);
  expect(backend.calls.map((call) => call.arguments.cents)).toEqual([1, 2, 3]);
  const run = await node.admin.startRun();
  expect(outcomeOf(await run.call("shop.list_refunds"))).toBe("200 ok");
});

test("a report is compared with the last one of its name, and stored sealed", async () => {
  const first = await runGate(node, [TRACK, MISS], { name: "nightly" });
  const swapped = [TRACK, MISS].map((one) => ({ ...one, acceptable: ["shop.create_coupon"] }));
  const second = await runGate(node, swapped, { name: "nightly" });
  expect([first.previousId, second.previousId]).toEqual([undefined, first.id]);
  expect(second.discovery.previous.metrics).toEqual(first.discovery.metrics);
  expect(second.discovery.results).toMatchObject([
    { was: "passed", status: "failed" },
    { was: "failed", status: "passed" },
  ]);
  const page = await node.admin.ok("GET", "evals?name=nightly&limit=1");
  const next = await node.admin.ok("GET", `evals?name=nightly&cursor=${page.nextCursor}`);
  expect([...page.items, ...next.items].map(({ id }) => id)).toEqual([second.id, first.id]);
  const { rows } = await node.ctx.pool.query(
    "SELECT concat(r::text, encode(sealed_result, 'escape')) AS text FROM eval_reports r",
  );
  expect(JSON.stringify([rows, node.logs])).not.toContain(TRACK.query);
});

test("a run whose node died is shown as broken, and never as passed", async () => {
  const { id } = await runGate(node, [TRACK]);
  const data = { status: "running", updatedAt: new Date(Date.now() - 120_000) };
  await node.ctx.db.evalReport.update({ where: { id }, data });
  expect(await node.admin.ok("GET", `evals/${id}`)).toMatchObject({
    status: "broken",
    passed: false,
  });
});

test("a run that no node takes up is shown as broken, and is not started late", async () => {
  const id = await queueEval(await beginRequest(asSystem(node.ctx)), { cases: [TRACK] });
  expect(await node.admin.ok("GET", `evals/${id}`)).toMatchObject({ status: "queued" });
  const data = { updatedAt: new Date(Date.now() - 6 * 60_000) };
  await node.ctx.db.evalReport.update({ where: { id }, data });
  await runEval(node.ctx, id, async () => ({ added: [], changed: [], removed: [] }));
  expect(await node.admin.ok("GET", `evals/${id}`)).toMatchObject({
    status: "broken",
    passed: false,
    error: expect.stringContaining("No node took it up"),
  });
});

test("bad requests and keys that are not an operator's are refused", async () => {
  const { key } = await node.admin.ok("POST", "keys", { kind: "service", name: "app" });
  const replies = await Promise.all([
    node.admin.send("POST", "evals", {}),
    node.admin.send("POST", "evals", { cases: [] }),
    node.admin.send("POST", "evals", { cases: [gateCase("nothing to check", {})] }),
    node.admin.send("POST", "evals", { cases: [TRACK], thresholds: { unauthorized: 1 } }),
    node.admin.send("POST", "evals", { dataset: "absent" }),
    node.as(key).send("GET", "evals"),
    node.as(key).send("GET", "datasets"),
  ]);
  expect(replies.map(({ status }) => status)).toEqual([400, 400, 400, 400, 404, 403, 403]);
});
