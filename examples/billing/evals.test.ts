import { readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { parse } from "yaml";
import { newDataDir, toolcrib } from "@/test/support/real-node";
import { startScriptedModel } from "@/test/support/scripted-model";
import { ADMIN_KEY, startTestNode } from "@/test/support/test-node";
import { startDemo } from "./demo";

const FILE = "examples/billing/evals.yaml";
const { cases } = parse(readFileSync(FILE, "utf8"));
const dataDir = newDataDir();
const scratch = (name) => path.join(dataDir, name);
let node;
let demo;
let model;

/** Does what each case expects, which shows that every expectation can be met. */
function rightMove({ messages }) {
  const one = cases.find(({ query }) => query === messages.at(-1).content);
  if (!one.arguments) return [{ say: "Which do you mean?" }];
  const { body } = one.arguments;
  const args = body ? { body: { ...body, reason: "Charged twice" } } : one.arguments;
  return [{ call: one.acceptable[0].replace(".", "__"), args }];
}

beforeAll(async () => {
  model = await startScriptedModel(rightMove);
  node = await startTestNode(async (toolcribUrl) => {
    demo = await startDemo({ dataDir, toolcribUrl });
    for (const [name, value] of Object.entries(demo.env)) vi.stubEnv(name, value);
    return {
      ...demo.env,
      TOOLCRIB_EVAL_MODEL: "scripted",
      TOOLCRIB_EVAL_MODEL_URL: `${model.url}/v1`,
    };
  });
  await demo.load();
});
afterAll(async () => {
  await node.stop();
  await Promise.all([demo.stop(), model.close()]);
  rmSync(dataDir, { recursive: true });
});

async function evaluate(...args) {
  const command = toolcrib(["eval", ...args], {
    TOOLCRIB_URL: node.url,
    TOOLCRIB_ADMIN_KEY: ADMIN_KEY,
  });
  return { code: await command.exited, stdout: command.stdout(), stderr: command.stderr() };
}

test("the example's cases pass all six stages, ranked by words alone", async () => {
  expect(cases.length).toBeGreaterThanOrEqual(30);
  expect(new Set(cases.flatMap((one) => one.acceptable ?? [])).size).toBeGreaterThanOrEqual(20);
  const files = ["--junit", scratch("out/gate.xml"), "--report", scratch("gate.json")];
  const { code, stdout, stderr } = await evaluate(FILE, ...files);
  expect(code, stdout + stderr).toBe(0);
  expect(stdout.match(/^✓ \w+ +passed/gm)).toHaveLength(6);
  expect(JSON.parse(readFileSync(scratch("gate.json"), "utf8")).caseCount).toBe(cases.length);
  const junit = readFileSync(scratch("out/gate.xml"), "utf8");
  expect(junit.match(/<testsuite /g)).toHaveLength(6);
  expect(junit).not.toContain("<failure");
});

test("a failed gate exits with 1, and its text is escaped in JUnit and on the terminal", async () => {
  const rows = [
    "query;tenant;user;forbidden",
    "list <refunds> & \u001b[2J;acme;admin-1;billing.refunds_list",
  ];
  writeFileSync(scratch("leak.csv"), Buffer.from(`\uFEFF${rows.join("\r\n")}`, "utf16le"));
  const { code, stdout } = await evaluate(scratch("leak.csv"), "--junit", scratch("leak.xml"));
  expect(code).toBe(1);
  expect(stdout).toContain("Forbidden, yet offered: billing.refunds_list.");
  const junit = readFileSync(scratch("leak.xml"), "utf8");
  expect(junit).toMatch(
    /name="list &lt;refunds(>|&gt;) &amp; \uFFFD\[2J">\s+<failure message="Forbidden/,
  );
  expect(stdout + junit).not.toContain("\u001b");
});

test("a bad file exits with 2, naming the line", async () => {
  writeFileSync(
    scratch("typo.csv"),
    "query,tenant,user,acceptable\nq,acme,admin-1,billing.refund_list",
  );
  const { code, stderr } = await evaluate(scratch("typo.csv"));
  expect(code).toBe(2);
  expect(stderr).toContain('typo.csv:2: There is no tool "billing.refund_list". Did you mean');
});
