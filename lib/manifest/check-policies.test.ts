import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { planText } from "@/cli/text/plan-text";
import { createMigratedDatabase } from "@/test/support/database";
import { ordersSource, startHttpBackend } from "@/test/support/http-backend";
import { startTestNode } from "@/test/support/test-node";
import { readFiles } from "./read/read-files";

let folder;
let database;
let backend;
let node;

function fileOf(text) {
  const file = path.join(folder, "toolcrib.yaml");
  writeFileSync(file, text);
  return file;
}

async function startWith(text) {
  await node?.stop();
  node = undefined;
  node = await startTestNode({ DATABASE_URL: database.url, TOOLCRIB_CONFIG: fileOf(text) });
}

const read = (text) => readFiles([fileOf(text)], { env: {} });
const apply = (body) => node.admin.ok("POST", "config/apply", body);
const names = async () => (await node.admin.ok("GET", "policies")).items.map(({ name }) => name);
const WRITES = { tools: ["orders.*"], sideEffects: ["write"], approval: true };

beforeAll(async () => {
  folder = mkdtempSync(path.join(tmpdir(), "toolcrib-policies-"));
  [database, backend] = await Promise.all([createMigratedDatabase(), startHttpBackend()]);
  await startWith("policies:\n  own: { tools: ['*'], sideEffects: [destructive], approval: true }");
});
afterAll(async () => {
  await Promise.all([node?.stop(), backend.close()]);
  await database.drop();
  rmSync(folder, { recursive: true });
});

test("a policy guards the source that comes with it, and its export changes nothing", async () => {
  const sources = { orders: { config: ordersSource(backend.url), access: { everyone: true } } };
  const policies = { writes: WRITES, typo: { tools: ["orders.creatOrder"] } };
  const plan = await apply({ sources, policies, dryRun: true });
  expect(planText(plan)).toContain("+ policy writes");
  expect(plan.warnings.map(({ message }) => message)).toEqual([
    expect.stringContaining("asks and refuses nothing"),
    expect.stringContaining('Did you mean "orders.createOrder"?'),
  ]);
  expect(await names()).toEqual(["own"]);

  await apply({ sources, policies });
  await node.admin.sync("orders");
  expect((await (await node.admin.startRun()).call("orders.createOrder")).status).toBe(202);
  const exported = await node.admin.ok("GET", "config");
  expect(exported.policies.writes).toEqual(WRITES);
  const { manifest } = readFiles([fileOf(JSON.stringify(exported))], {
    env: {},
    exported: exported.sources,
  });
  expect((await apply({ ...manifest, prune: true })).changes).toEqual([]);
});

test("a prune removes policies only if a file has the section, and never the server's own", async () => {
  await apply({ policies: { writes: WRITES } });
  for (const text of ["agents: {}", "policies:\nagents: {}"]) {
    const { warnings } = await apply({ ...read(text).manifest, prune: true });
    expect(warnings[0].message).toMatch(/policies stay: .*writes/);
    expect(await names()).toContain("writes");
  }
  const pruned = await apply({ ...read("policies: {}").manifest, prune: true });
  expect(planText(pruned)).toMatch(/- policy writes\n.*\n? *(tools|approval)/);
  expect(await names()).toEqual(["own"]);
});

test("a malformed policy is refused at its line", async () => {
  const blank = read("policies:\n  p:\n    tools: ['*']\n    approval:\n");
  expect(blank.mistakes).toMatchObject([{ line: 4, message: expect.stringContaining("approval") }]);
  const text = "policies:\n  p:\n    tools:\n      - '*'\n      - orders.**\n";
  const reading = read(text);
  const { body } = await node.admin.send("POST", "config/apply", reading.manifest);
  expect(body.error.details.mistakes.map(reading.locate)).toMatchObject([{ line: 5 }]);
  await expect(startWith(text)).rejects.toThrow(/:5: .*\*\*/);
});

test("a policy leaves with its lines in the server's file, and others stay", async () => {
  await startWith("policies:\n  own: { tools: ['*'], approval: true }");
  await apply({ policies: { writes: WRITES } });
  await startWith("agents: {}");
  expect(await names()).toEqual(["writes"]);
});
