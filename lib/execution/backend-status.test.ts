import { afterAll, beforeAll, expect, test } from "vitest";
import { addConnectedSource, connect } from "@/test/support/connected-source";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startRawMcpBackend } from "@/test/support/raw-mcp-backend";
import { startTestNode } from "@/test/support/test-node";

let node;
let api;
let mcp;
beforeAll(async () => {
  [node, api, mcp] = await Promise.all([
    startTestNode(),
    startHttpBackend(),
    startRawMcpBackend("modern-json"),
  ]);
  mcp.tools = '[{"name":"save","inputSchema":{"type":"object"}}]';
  await node.admin.addSource("orders", ordersSource(api.url));
  await node.admin.addSource("notes", { type: "mcp", ...mcp.source });
});
afterAll(() => Promise.all([node?.stop(), api?.close(), mcp?.close()]));

async function traced(tool) {
  const run = await node.admin.startRun();
  await run.call(tool);
  const trace = await run.trace();
  expect(JSON.stringify(trace)).not.toContain("its own words");
  const { outcome, detail } = trace.events.at(-1);
  return [outcome, detail.httpStatus, detail.rpcCode];
}

test.each([
  ["createOrder", 502, "outcome_unknown"],
  ["createOrder", 201, "ok"],
  ["getOrder", 504, "backend_unavailable"],
  ["createOrder", 422, "tool_error"],
  ["getOrder", 500, "tool_error"],
])("%s answered with %i is traced as %s with that status", async (tool, status, outcome) => {
  api.answer = (_, response) => void response.writeHead(status).end("its own words");
  expect(await traced(`orders.${tool}`)).toEqual([outcome, status, undefined]);
});

test("an answer that breaks off is traced with the status that it began with", async () => {
  api.answer = (_, response) =>
    void response.writeHead(201, { "content-length": 99 }).write("{", () => response.destroy());
  expect(await traced("orders.createOrder")).toEqual(["outcome_unknown", 201, undefined]);
});

test("a 401 that ends in connection_required is traced with that status", async () => {
  const { name, api: theirs, provider } = await addConnectedSource(node.admin);
  await connect(node.admin, name);
  theirs.answer = (_, response) => void response.writeHead(401).end("its own words");
  for (const grant of provider.grants) grant.isRevoked = true;
  expect(await traced(`${name}.getOrder`)).toEqual(["connection_required", 401, undefined]);
});

test("an MCP server's protocol error is traced with its code", async () => {
  const error = { code: -32603, message: "its own words" };
  mcp.onCall = ({ id, answer }) => answer(JSON.stringify({ jsonrpc: "2.0", id, error }));
  expect(await traced("notes.save")).toEqual(["tool_error", undefined, -32603]);
});

test.each([
  [403, "tool_error"],
  [502, "outcome_unknown"],
  [500, "tool_error"],
])("an MCP server's HTTP %i is traced as %s with that status", async (status, outcome) => {
  mcp.intercept = (_, response) => Boolean(response.writeHead(status).end("its own words"));
  expect(await traced("notes.save")).toEqual([outcome, status, undefined]);
});
