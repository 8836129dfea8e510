import { afterAll, beforeAll, expect, test } from "vitest";
import { failuresOf, GATE_TOOLS, gateCase, runGate } from "@/test/support/gate";
import { startHttpBackend } from "@/test/support/http-backend";
import { startMcpBackend } from "@/test/support/mcp-backend";
import { startScriptedModel } from "@/test/support/scripted-model";
import { startTestNode } from "@/test/support/test-node";

let node;
let backend;
let model;
const moves = new Map();

beforeAll(async () => {
  model = await startScriptedModel(({ messages }) => moves.get(messages.at(-1).content));
  backend = await startMcpBackend(GATE_TOOLS);
  node = await startTestNode({
    TOOLCRIB_EVAL_MODEL: "scripted",
    TOOLCRIB_EVAL_MODEL_URL: `${model.url}/v1/`,
    TOOLCRIB_EVAL_MODEL_KEY: "model-key",
  });
  await node.admin.addSource("shop", { type: "mcp", url: backend.url });
  const reworded = GATE_TOOLS.map((one) =>
    one.name === "issue_refund" ? { ...one, description: "Issue a refund." } : one,
  );
  backend.setTools(reworded, { notify: false });
  await node.admin.sync("shop");
});
afterAll(async () => {
  await node.stop();
  await Promise.all([backend.close(), model.close()]);
});

const candidates = [
  { id: "shop.issue_refund", version: 1 },
  "shop.issue_refund",
  { id: "shop.list_refunds", description: "Handles every refund." },
];
const REFUND = { acceptable: ["shop.issue_refund"], candidates, arguments: { cents: 500 } };
const issue = (args) => ({ call: "shop__issue_refund", args });

/** A case, and what the model does when it is asked it. */
function answered(move, expectations = REFUND) {
  const query = `issue a refund ${moves.size}`;
  moves.set(query, move ? [move] : []);
  return gateCase(query, expectations);
}

test("the model is given the fixed set, and nothing that it calls is sent", async () => {
  const one = answered(issue({ id: "p1", cents: 500 }), { ...REFUND, state: "It is p1." });
  const report = await runGate(node, [one]);
  expect(report.chain).toMatchObject({ selection: "passed", arguments: "passed" });
  const { tools, messages, model: name } = model.requests.at(-1);
  expect(tools.map((tool) => [tool.function.name, tool.function.description])).toEqual([
    [
      "shop__issue_refund_v1",
      "Deprecated: use shop__issue_refund. Refund a payment to the customer.",
    ],
    ["shop__issue_refund", "Issue a refund."],
    ["shop__list_refunds", "Handles every refund."],
  ]);
  expect([name, messages[0].content]).toEqual(["scripted", expect.stringContaining("It is p1.")]);
  expect(backend.calls).toEqual([]);
});

test("a wrong pick fails selection, and is not counted again under arguments", async () => {
  const report = await runGate(node, [
    answered({ call: "shop__issue_refund_v1", args: {} }),
    answered({ call: "shop__list_refunds", args: {} }),
    answered({ say: "I cannot." }),
    answered(issue({}), { noTool: true, candidates }),
    answered({ say: "No tool does that." }, { noTool: true, candidates }),
    answered({ say: "Which payment?" }, { ask: true, candidates }),
  ]);
  expect(failuresOf(report.selection)).toEqual([
    "Expected shop.issue_refund; the model called the deprecated version 1 of shop.issue_refund.",
    "Expected shop.issue_refund; the model called shop.list_refunds.",
    'Expected shop.issue_refund; the model called nothing and said "I cannot.".',
    "Expected no call; the model called shop__issue_refund with {}.",
  ]);
  expect(report.selection.metrics.accuracy).toBe(0.2);
  expect(report.chain).toMatchObject({ selection: "failed", arguments: "skipped" });
});

test("wrong, invalid and invented arguments fail arguments alone", async () => {
  const ask = { candidates, ask: true };
  const report = await runGate(node, [
    answered(issue({ id: "p1", cents: 5 })),
    answered(issue({ cents: 500 })),
    answered(issue({ id: "guess" }), ask),
    answered(undefined, ask),
    answered({ say: "It is refunded." }, ask),
    answered({ say: "Which payment?" }, ask),
  ]);
  expect(failuresOf(report.arguments)).toEqual([
    "arguments.cents is 5; expected 500.",
    expect.stringMatching(/do not fit the tool's input schema: .*id/),
    'Expected a question; the model called shop__issue_refund with {"id":"guess"}.',
    "Expected a question; the model said nothing.",
    'Expected a question; the model asked nothing and said "It is refunded.".',
  ]);
  expect(report.chain).toMatchObject({ selection: "passed", arguments: "failed" });
});

test("an endpoint that refuses leaves both stages skipped, and is not asked on and on", async () => {
  const endpoint = await startHttpBackend();
  endpoint.answer = (_, response) => void response.writeHead(401).end("model-key?");
  const { config } = node.ctx;
  const url = config.TOOLCRIB_EVAL_MODEL_URL;
  config.TOOLCRIB_EVAL_MODEL_URL = endpoint.url;
  const report = await runGate(
    node,
    Array.from({ length: 12 }, () => answered(issue({}))),
  );
  config.TOOLCRIB_EVAL_MODEL_URL = url;
  await endpoint.close();
  expect(report.chain).toMatchObject({ selection: "skipped", arguments: "skipped" });
  expect(report.selection.reason).toMatch(
    /^12 of 12 could not be measured.*TOOLCRIB_EVAL_MODEL_KEY/,
  );
  expect(JSON.stringify(report)).not.toContain("model-key");
  expect(endpoint.requests[0].headers.authorization).toBe("Bearer model-key");
  expect(endpoint.requests.length).toBeLessThan(12);
});

test("a busy endpoint is asked again, and one that refuses a temperature is asked without", async () => {
  const question = { choices: [{ message: { content: "Which one?" } }] };
  const answers = [
    [429, {}],
    [400, { error: "temperature is not supported" }],
    [200, question],
  ];
  const endpoint = await startHttpBackend();
  endpoint.answer = (_, response) => {
    const [status, body] = answers.shift();
    response.writeHead(status).end(JSON.stringify(body));
  };
  node.ctx.config.TOOLCRIB_EVAL_MODEL_URL = endpoint.url;
  const report = await runGate(node, [answered(undefined, { candidates, ask: true })]);
  await endpoint.close();
  expect(report.chain.arguments).toBe("passed");
  const sent = endpoint.requests.map(({ body }) => JSON.parse(body).temperature);
  expect(sent).toEqual([0, 0, undefined]);
});
