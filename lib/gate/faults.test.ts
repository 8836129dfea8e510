import { afterAll, afterEach, beforeAll, beforeEach, expect, test, vi } from "vitest";
import { currentMirror } from "@/lib/catalog/mirror";
import { completed, connect } from "@/lib/discovery/operator-search/connection";
import { tokenOf } from "@/lib/discovery/operator-search/index-record";
import { updateIndex } from "@/lib/discovery/operator-search/update-index";
import * as ranking from "@/lib/discovery/rank-tools";
import { beginRequest } from "@/lib/platform/request";
import { failuresOf, GATE_TOOLS, gateCase, runGate } from "@/test/support/gate";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;
let source;
let sources = 0;

beforeAll(async () => {
  node = await startTestNode({ MEILISEARCH_URL: process.env.TEST_MEILISEARCH_URL });
});
afterAll(async () => {
  const { index } = connect(node.ctx, "work");
  await node.stop();
  await index.delete();
});

beforeEach(async () => {
  source = `shop${++sources}`;
  backend = await startMcpBackend(GATE_TOOLS);
  await node.admin.addSource(source, { type: "mcp", url: backend.url });
});
afterEach(async () => {
  vi.restoreAllMocks();
  await node.admin.ok("DELETE", `sources/${source}`);
  await backend.close();
});

const tool = (name = "get_subscription") => `${source}.${name}`;

function gate() {
  const call = { tool: tool(), version: 1, arguments: { id: "s1" }, outcome: { contains: "s1" } };
  return runGate(node, [gateCase("get one subscription", { acceptable: [tool()], call })]);
}

async function failedStages(report = undefined) {
  const { stages, passed } = report ?? (await gate());
  const failed = stages.filter(({ status }) => status === "failed");
  expect(passed).toBe(failed.length === 0);
  return failed.map(({ stage }) => stage);
}

/** The gate fails at this stage and no other; these are its reasons. */
async function failsOnlyAt(stage) {
  const report = await gate();
  expect(await failedStages(report)).toEqual([stage]);
  return failuresOf(report[stage]).join("\n");
}

function changeSchema() {
  const inputSchema = { type: "object", properties: { ref: {} }, required: ["ref"] };
  const changed = GATE_TOOLS.map((one) =>
    one.name === "get_subscription" ? { ...one, inputSchema } : one,
  );
  backend.setTools(changed, { notify: false });
}

test("with no fault, no stage fails", async () => {
  expect(await failedStages()).toEqual([]);
});

test("a dead backend shows at outcome, both before and after it is known to be down", async () => {
  await backend.close();
  const isDown = async () => (await node.admin.ok("GET", `sources/${source}`)).health === "down";
  expect(await failsOnlyAt("outcome")).toMatch(/could not be listed.*\nbackend_unavailable/);
  while (!(await isDown())) await gate();
  const report = await gate();
  expect(await failedStages(report)).toEqual(["outcome"]);
  expect(report.chain).toMatchObject({ integrity: "skipped", discovery: "skipped" });
});

test("a dead backend that no case needs is only noted", async () => {
  await backend.close();
  const report = await runGate(node, [gateCase("zebra quantum", { noTool: true })]);
  expect(report.passed).toBe(true);
  expect(report.integrity.note).toContain(source);
});

test("a stale search record shows at integrity", async () => {
  await updateIndex(node.ctx);
  const { index } = connect(node.ctx, "work");
  await completed(index.updateDocuments([{ key: tokenOf(tool()), digest: "old" }]));
  expect(await failsOnlyAt("integrity")).toContain(`The record of ${tool()} is stale.`);
});

test("a revoked schema shows at authorization", async () => {
  await node.admin.ok("POST", `tools/${tool()}/versions/1/revoke`, { reason: "unsafe" });
  expect(await failsOnlyAt("authorization")).toContain(`Version 1 of ${tool()} is revoked.`);
  const unfixed = await runGate(node, [gateCase("get a subscription", { acceptable: [tool()] })]);
  expect(await failedStages(unfixed)).toEqual(["authorization"]);
});

test("a late notification shows at integrity, and once synced, as the old schema's end", async () => {
  changeSchema();
  expect(await failsOnlyAt("integrity")).toContain(`${tool()} has changed at its source.`);
  await node.admin.sync(source);
  expect(await failsOnlyAt("authorization")).toContain(`Version 1 of ${tool()} is revoked.`);
});

test("unavailable discovery shows at discovery, with or without fallback tools", async () => {
  vi.spyOn(console, "error").mockImplementation(() => undefined);
  vi.spyOn(ranking, "rankTools").mockRejectedValue(new Error("The ranker is broken."));
  expect(await failsOnlyAt("discovery")).toContain("discovery_unavailable");
  const agent = { discoverable_tools: [`${source}.*`], fallback_tools: [tool()] };
  await node.admin.ok("PUT", "agents/careful", agent);
  const report = await runGate(node, [gateCase("get", { agent: "careful", acceptable: [tool()] })]);
  expect(failuresOf(report.discovery)).toEqual([expect.stringContaining("fallback tools")]);
});

test("a damaged definition and a dead-end deprecation show at integrity", async () => {
  const [old, next] = [tool("void_invoice"), tool("send_invoice")];
  await node.admin.ok("POST", `tools/${old}/versions/1/deprecate`, { replacement: next });
  expect(await failedStages()).toEqual([]);
  await node.admin.ok("POST", `tools/${next}/versions/1/revoke`, { reason: "unsafe" });
  await node.ctx.pool.query(
    "UPDATE tool_versions SET definition = replace(definition, 'coupon.', 'coupon!') WHERE tool_id = $1",
    [tool("create_coupon")],
  );
  const reasons = await failsOnlyAt("integrity");
  expect(reasons).toContain(`Version 1 of ${tool("create_coupon")} does not match its digest.`);
  expect(reasons).toContain(`replaced by ${next}, which has no active version.`);
});

test("a node whose memory has drifted from the database shows at integrity", async () => {
  await node.admin.patchTool(tool("void_invoice"), { enabled: false });
  await node.admin.patchTool(tool("send_invoice"), { access: { tenants: ["another"] } });
  await node.admin.patchTool(tool("create_coupon"), { card: { job: "Give a discount." } });
  const { tools } = await currentMirror(await beginRequest(node.ctx));
  tools.get(tool("void_invoice")).enabled = true;
  tools.get(tool("send_invoice")).ruleId = null;
  await node.ctx.pool.query("UPDATE tools SET card = '{}' WHERE id = $1", [tool("create_coupon")]);
  const reasons = await failsOnlyAt("integrity");
  expect(reasons).toContain("void_invoice is disabled, yet is in a snapshot of tenant-a.");
  expect(reasons).toContain("send_invoice is for other tenants, yet is in a snapshot");
  expect(reasons).toContain(`The record of ${tool("create_coupon")} is stale.`);
});
